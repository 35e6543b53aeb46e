import { decodeHTMLStrict } from 'entities/decode';

// Excerpts mix markup with prose such as "vector<int>" and "a < b", which an HTML parser would eat.
const INLINE = 'a|abbr|b|cite|code|em|font|i|img|mark|small|span|strong|sub|sup|time|u|wbr';
const BLOCK = 'article|blockquote|br|div|h[1-6]|hr|li|ol|p|pre|section|table|tbody|td|th|thead|tr|ul';
const ATTRIBUTES = String.raw`(?:\s+[\w-]+=[^<>]*|\s*/?)`;
const HTML = [
  `(?<unseen><(?:script|style)${ATTRIBUTES}>[^<]*</(?:script|style)>|</?(?:${INLINE})${ATTRIBUTES}>)`,
  `(?<gap></?(?:${BLOCK})${ATTRIBUTES}>)`,
  '(?<entity>&#?[a-zA-Z0-9]{1,32};)',
].join('|');
const CODE = '```[^]*?```|`[^`\\n]+`';
const ESCAPE = '\\\\(?<escaped>[!-/:-@[-`{-~])';

const MARKUP = { html: new RegExp(HTML, 'g'), markdown: new RegExp(`${ESCAPE}|${CODE}|${HTML}`, 'g') };
export type Markup = keyof typeof MARKUP;

/** Drops tags and decodes entities. In Markdown it also undoes escapes, and leaves code as it is. */
export function plainText(marked: string, markup: Markup): string {
  let text = '';
  let from = 0;
  for (const { 0: whole, index, groups = {} } of marked.matchAll(MARKUP[markup])) {
    const { unseen, gap, entity, escaped = whole } = groups;
    text += marked.slice(from, index) + (unseen ? '' : gap ? '\n' : entity ? decodeHTMLStrict(entity) : escaped);
    from = index + whole.length;
  }
  return (text + marked.slice(from)).replaceAll('\u00a0', ' ').trim();
}

/** The fragments of an excerpt as one text. One that repeats another is left out. */
export function joinFragments(fragments: unknown, markup: Markup): string {
  const texts = [fragments].flat(3).flatMap((item) => (typeof item === 'string' && plainText(item, markup)) || []);
  return [...new Set(texts)].join('\n');
}
