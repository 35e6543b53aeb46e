import type { Span } from '../../../core/research.js';
import { type Line, linesOf } from './layout.js';
import { type Link, unescaped } from './links.js';

/** One entry in a list of references. */
export interface Reference extends Span {
  /** The number or key that markers use for it. */
  label: string | null;
  text: string;
  links: Link[];
}

const NAMES =
  'references?|sources?|citations?|bibliography|works cited|literature cited|footnotes|endnotes|further reading|links|' +
  'quellen(?:verzeichnis)?|literatur(?:verzeichnis)?|références|bibliographie|referencias|fuentes|bibliografía|referências|fontes|' +
  'fonti|riferimenti|bronnen|źródła|источники|список литературы|参考文献|参考资料|參考文獻|參考資料|参考来源|参考链接|资料来源|引用文献|引用|来源|出典|참고 ?문헌|출처|المراجع|المصادر';
const LIST_HEADING = new RegExp(
  `^(?:[\\dIVX]+[.)] )?(?:(?:key|main|primary|selected|cited|data|list of|notes and) )?(?:${NAMES})(?: (?:list|used|cited|consulted|(?:and|&) [\\p{L} ]{3,20}))?$`,
  'iu',
);
/** What may stand before an entry's label: a bullet or a table's edge, an anchor, and bold type. */
const OPENING = String.raw`^\s*(?:[-*+•] +|\| *)?(?:<(?:a|span) [^<>]{0,100}>(?:</\w+>)? ?)?\**`;
const WORD = '(?:(?:source|ref|reference|citation)\\.? )?';
const BRACKET_LABEL = new RegExp(
  String.raw`${OPENING}(?:(?:\\?\[){1,2}\^?${WORD}([\w:.-]{1,60}?)(?:\\?\]){1,2}|[【［〔](\d{1,3})[】］〕]|\[([^[\]]{1,100})\](?=: *<?https?:))`,
  'i',
);
const NUMBER_LABEL = new RegExp(
  String.raw`${OPENING}(?:(?:\(|<sup>)?${WORD}(\d{1,3})(?:\\?[.)](?!\d)|[、:]|</sup>| *\|| [–—-] |(?= +https?:))|([⁰¹²³⁴-⁹]{1,3}))`,
  'i',
);
/** Markdown's own way to name a link or a note, which holds wherever it stands. */
const DEFINITION = /^\s*\[[^[\]]+\]:/;
const BULLET = /^\s*[-*+•|]/;
const OPENS_WITH_MARKER = /^[\s*+•-]{0,8}\[[^\]]{0,20}\d\]/;
const LONGEST_CAPTION = 80;
const LONGEST_ENTRY = 10_000;

const depthOf = (line: string): number => line.match(/^\s*(#{1,6}) /)?.[1]?.length ?? 0;

function isListHeading(line: string): boolean {
  if (line.length > LONGEST_CAPTION) return false;
  return LIST_HEADING.test(line.replace(/<[^>]*>|\(.*\)|[#*_:：\\]|\p{Extended_Pictographic}/gu, '').trim());
}

function bracketLabel(line: string): string | undefined {
  const [whole = '', ...keys] = line.match(BRACKET_LABEL) ?? [];
  const key = keys.find(Boolean);
  // The text of an ordinary link is no label.
  return line.charAt(whole.length) === '(' && !/^\d+$/.test(key ?? '') ? undefined : key;
}

/** A marker that is the subject of a sentence, as in "[1] says that…", opens no entry. */
const isSentence = ({ text }: Line): boolean => /^\s*\[\d+\] \p{Ll}+ \p{Ll}+ /u.test(text);

function entryOf(line: Line, links: Link[]): Reference {
  const label = bracketLabel(line.text) ?? line.text.match(NUMBER_LABEL)?.slice(1).join('').normalize('NFKC') ?? null;
  return { ...line, label: label?.toLowerCase() ?? null, links };
}

/** The lines from `first` on that make the list under a heading. */
function listUnder(lines: Reference[], first: number, depth: number): Reference[] {
  const list: Reference[] = [];
  for (let at = first, line = lines[at]; line; line = lines[++at]) {
    const own = depthOf(line.text);
    if (isListHeading(line.text) || (own > 0 && (depth === 0 || own <= depth))) break;
    const isEntry = line.label !== null || line.links.length > 0 || BULLET.test(line.text);
    const goesOn = list.at(-1)?.links.length === 0 || /^\s/.test(line.text);
    if (!isEntry && !goesOn && line.text.length > LONGEST_CAPTION && list.length > 0) break;
    list.push(line);
  }
  return list.some(({ links, label, text }) => links.length > 0 || label !== null || OPENS_WITH_MARKER.test(text))
    ? list
    : [];
}

/** A list with no heading: the numbered lines that end the text, if they are little but titles and addresses. */
function closingList(lines: Reference[], text: string): Reference[] {
  const end = lines.findLastIndex(({ links }) => links.length > 0) + 1;
  const start = lines.slice(0, end).findLastIndex(({ label }) => label === '1');
  const list = start < 0 ? [] : lines.slice(start, end);
  const numbered = list.filter(({ label }) => label !== null);
  const linked = list.filter(({ links }) => links.length > 0);
  if (numbered.length * 3 < list.length || linked.length * 2 < numbered.length) return [];
  const pointedTo = /\d\\?[\]】]|<sup>|\p{L}\.\d{1,3}\s|[¹²³]|\^\d/u.test(text.slice(0, list[0]?.start));
  const onlyLinks = linked.every(({ text, links }) => text.length - (links[0]?.end ?? 0) + (links[0]?.start ?? 0) < 12);
  return pointedTo || onlyLinks ? list : [];
}

function isPointedTo(key: string, { start }: Span, text: string): boolean {
  const at = key.length > 1 ? text.lastIndexOf(`[${key}]`, start - 1) : -1;
  return at > 0 && /\p{L}/u.test(text.slice(text.lastIndexOf('\n', at) + 1, at));
}

/** Joins an entry that runs over several lines. */
function joined(lines: Reference[]): Reference[] {
  const entries: Reference[] = [];
  for (const line of lines) {
    const last = entries.at(-1);
    if (last?.label && last.links.length === 0 && line.label === null)
      Object.assign(last, { end: line.end, text: `${last.text} ${line.text}`, links: line.links });
    else entries.push({ ...line });
  }
  // Markdown numbers a list by itself where every item says 1.
  const numbered = entries.filter(({ label }) => label !== null);
  const oneList = entries.slice(entries.findIndex(({ label }) => label !== null)).slice(0, numbered.length);
  if (oneList.every(({ label }) => label === '1'))
    for (const [at, entry] of oneList.entries()) entry.label = String(at + 1);
  return entries;
}

/** The entries of every list of references in a text, with the lists' headings as entries that have no link. */
export function findReferences(text: string, links: readonly Link[]): Reference[] {
  let next = 0;
  const lines = linesOf(text).map((line) => {
    const first = next;
    while ((links[next]?.start ?? Number.POSITIVE_INFINITY) < line.end) next++;
    return entryOf(line, links.slice(first, next));
  });
  const listed = new Set<Reference>();
  for (const [at, line] of lines.entries()) {
    if (isListHeading(line.text) && !listed.has(line)) {
      const list = listUnder(lines, at + 1, depthOf(line.text));
      if (list.length > 0) for (const entry of [line, ...list]) listed.add(entry);
    }
    const key = bracketLabel(line.text);
    // A word in brackets, such as [Update] or a ticked box, is a key only if the text points to it.
    if (key === undefined || !(/\d/.test(key) || DEFINITION.test(line.text) || isPointedTo(key, line, text))) continue;
    const after = lines[at + 1];
    const addressBelow = after?.label === null && after.links[0]?.start === after.start + after.text.search(/\S/);
    const isLink = line.links[0]?.start === line.start + line.text.search(/\S/);
    if (addressBelow && (isLink || line.links.length === 0)) listed.add(line).add(after);
    else if ((line.links.length > 0 && !isLink && !isSentence(line)) || /^\s*\[\^[^\]]+\]:/.test(line.text))
      listed.add(line);
  }
  if (listed.size === 0) return joined(closingList(lines, text));
  return joined(lines.filter((line) => listed.has(line)));
}

/** What an entry calls its source. */
export function titleOf({ text, links: [link] }: Reference): string {
  if (link?.title && !/^\[?\d+\]?$|^https?:/.test(link.title)) return link.title;
  return unescaped(
    text
      .slice(0, LONGEST_ENTRY)
      .replace(/\[[^\n]{0,600}?\]\([^\s[\]]+\)|<?https?:\/\/\S+/g, '')
      .replace(BRACKET_LABEL, ''),
  )
    .replace(NUMBER_LABEL, '')
    .replaceAll('*', '')
    .slice(0, 300)
    .replace(/^[\s:.,|–—-]+|[\s:.,|–—(-]+$/g, '');
}
