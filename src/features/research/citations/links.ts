import type { Source, Span } from '../../../core/research.js';

/** A link in a text. Its title is the text that it shows. */
export interface Link extends Span, Source {}

const BRACKETED = String.raw`(?:\\.|[^\[\]\\\n]|\[(?:\\.|[^\[\]\\\n]){0,300}\]){0,600}`;
const PARENTHESES = String.raw`\((?:[^\s()]|\([^\s()]{0,200}\)){0,500}\)`;
/** Models write file names with their spaces, although Markdown forbids it. */
const TARGET = String.raw`<[^<>\n]{1,8000}>|(?:\\.|[^\s()\\]|${PARENTHESES}){1,8000}|https?://[^\n()"]{1,500}\.(?:pdf|docx?|xlsx?|pptx?|html?)`;
/** Brackets that belong to an address: around an IPv6 host, or in a parameter's name, as in `?f[0]=a`. */
const OWN_BRACKETS = String.raw`\[\]|(?<=\/\/)\[[\da-f:.]+\]|(?:\[[\w.-]{1,40}\]){1,4}(?==)`;
/** What may follow an address with no space: another address, or Chinese or Japanese words after a file's or host's name. */
const RUNS_ON = String.raw`[,;]https?:\/\/|(?=[\u3040-\u9fff])(?<=\.(?:s?html?|pdf|aspx?|php|com|org|net|cn|jp))`;
/** Dashes and other scripts' punctuation end an address too. */
const BARE = String.raw`(?:(?!${RUNS_ON})(?:\\[^\s\[\]]|[^\s<>"\x60|\\\[\]“”‘’«»—…،؛؟।\u200b\u3000-\u303f\uff00-\uff65]|${OWN_BRACKETS}))+`;
const LINK = new RegExp(
  [
    String.raw`(?<image>!)?\[(?<shown>${BRACKETED})\]\( ?(?<target>${TARGET})(?: +(?:"[^"\n]{0,300}"|'[^'\n]{0,300}'))? ?\)`,
    String.raw`<a\s[^<>]{0,500}?href=["'](?<href>[^"'<>]+)["'][^<>]{0,500}>(?<inner>.{0,600}?)</a>`,
    '<img\\s[^<>]{0,2000}>',
    String.raw`<(?<angled>https?://[^\s<>]+)>`,
    String.raw`(?<bare>(?:(?:https?|ftp|file)://|(?<![\w./@-])www\.(?=[\w-]+(?:\.[\w-]+)+/\w))${BARE})`,
    String.raw`\bdoi: ?(?<doi>10\.\d{4,9}/${BARE})`,
  ].join('|'),
  'gi',
);

export const unescaped = (text: string): string => text.replace(/\\([!-/:-@[-`{-~])/g, '$1');

/** A bare address without the punctuation and emphasis of the sentence around it. `before` is the character that precedes it. */
function trimmed(address: string, before: string): string {
  const closing = `.,;:!?*'(${{ _: '_', '{': '}', '~': '~' }[before] ?? ''}`;
  let unopened = address.split(')').length - address.split('(').length;
  let end = address.length;
  for (; end > 0; end--) {
    const last = address.charAt(end - 1);
    if (last === ')' ? unopened-- <= 0 : !closing.includes(last)) break;
  }
  return address.slice(0, end);
}

function linkAt({ 0: whole, index: start, input, groups = {} }: RegExpExecArray): Link | null {
  const { image, shown, target, href, inner, angled, bare, doi } = groups;
  const loose = bare ?? doi;
  const written = loose === undefined ? (target ?? href ?? angled) : trimmed(loose, input.charAt(start - 1));
  if (image || written === undefined) return null;
  const address = unescaped(written.replace(/^<|>$/g, '')).replaceAll('&amp;', '&').replaceAll(' ', '%20');
  const url = doi ? `https://doi.org/${address}` : address.replace(/^www\./i, 'https://$&');
  if (!/^[a-z][\w+.-]*:\/\/./i.test(url)) return null;
  const end = start + whole.length - (loose === undefined ? 0 : loose.length - written.length);
  return { start, end, url, title: unescaped(shown ?? inner ?? '').trim() };
}

/** Every link with a whole address: Markdown, HTML, bare, or a DOI. Images are no links. */
export function findLinks(text: string): Link[] {
  const links = [...text.matchAll(LINK)].flatMap((match) => linkAt(match) ?? []);
  // A DOI that stands beside its own link is one citation.
  return links.filter((link, at) => {
    if (!/^doi:/i.test(text.slice(link.start, link.start + 4))) return true;
    const doi = link.url.replace('https://doi.org/', '');
    const near = [links[at + 1], links[at - 1]];
    return !near.some((other) => other?.url.endsWith(doi) && /^[h[<]/.test(text.charAt(other.start)));
  });
}
