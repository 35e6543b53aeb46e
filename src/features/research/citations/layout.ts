import type { Span } from '../../../core/research.js';

export interface Line extends Span {
  text: string;
}

export function linesOf(text: string): Line[] {
  return [...text.matchAll(/[^\r\n]+/g)].flatMap(({ 0: line, index }) =>
    line.trim() ? { text: line, start: index, end: index + line.length } : [],
  );
}

/** The text with these spans turned to spaces, so that every other place stays where it was. */
export function blank(text: string, spans: readonly Span[], filler = ' '): string {
  let result = '';
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (end <= result.length) continue;
    result += text.slice(result.length, start);
    result += text.slice(result.length, end).replace(/[^\n]/g, filler);
  }
  return result + text.slice(result.length);
}

const FRONT_MATTER = /^\uFEFF?---\r?\n[\w-]+:[\s\S]*?\n---\r?\n/;
const COLLECTED_QUESTION = /^\s*#+ (?:Question|Query|Prompt)\s[\s\S]*?\n#+ (?:Output|Answer|Response) *\r?\n/i;
const THINKING = /^\s*<(think|thinking)>[\s\S]*?(?:<\/\1>|$)/;

/** Where the report begins: after front matter, the question that was saved with it, and a model's thinking. */
export function reportStart(text: string): number {
  const after = (at: number, pattern: RegExp): number => at + (text.slice(at).match(pattern)?.[0].length ?? 0);
  const matter = after(0, FRONT_MATTER);
  const start = after(matter > 0 ? after(matter, COLLECTED_QUESTION) : 0, THINKING);
  return start > 0 ? after(start, /^\s*/) : 0;
}

const NOT_PROSE =
  /^ {0,8}(`{3,}|~{3,}(?!~))(?!markdown|md\b)[^\n`]*\n[\s\S]*?^ {0,8}\1|`(?!https?:\/\/[^\s`]+`)[^`\n]{1,500}`|<span style="display: ?none">.{0,5000}?<\/span>|<!--[\s\S]{0,5000}?-->|^ {0,3}\[[^\]\n]{1,100}\]: *<?\S+\.(?:png|jpe?g|gif|svg|webp)>? *$|\$\$[^$]{1,2000}\$\$/gm;

/** Code, formulas and hidden text, where brackets and addresses cite nothing. */
export function codeSpans(text: string): Span[] {
  return [...text.matchAll(NOT_PROSE)].map(({ 0: code, index }) => ({ start: index, end: index + code.length }));
}

/** Puts back line breaks that an export lost, each in place of one space. */
export function withLineBreaks(text: string): string {
  return text
    .replace(/(?<=[^\s#]) (?=#{2,6} \S)/g, '\n')
    .replace(/(?<=\b(?:References|Sources|Citations)[:*]{0,3}) (?=(?:\[1\]|1\.) [^\n]{0,400}?https?:)/g, '\n')
    .replace(/^1\. https?:\S+(?: \d{1,3}\. https?:\S+)+/gm, (line) => line.replace(/ (?=\d)/g, '\n'))
    .replace(/^\[\d{1,3}\] .*/gm, (line) => line.replace(/ (?=\[\d{1,3}\] [^[]{0,300}?https?:)/g, '\n'));
}

const STANDS_ALONE = /^\s*(?:#{1,6} |\||\*\*[^*]+\*\*:?\s*$)/;
const OPENS_BLOCK = /^\s*(?:[-*+•>|#]|\d{1,3}\\?[.)] |[^\s:]{1,20}[:：])/;
const SHORTEST_WRAPPED = 55;

/** The lines of a text, with those joined that were only wrapped in the middle of a sentence. */
export function unwrappedLines(text: string): Line[] {
  const lines: Line[] = [];
  let previous = '';
  for (const line of linesOf(text)) {
    const last = lines.at(-1);
    const gap = text.slice(last?.end, line.start);
    const open = !STANDS_ALONE.test(previous) && !/(?:[.!?:。！？\]] ?| {2})$/.test(previous.slice(-2));
    const goesOn =
      /^\s*(?:\p{Ll}|[[(])/u.test(line.text) || (previous.length >= SHORTEST_WRAPPED && !OPENS_BLOCK.test(line.text));
    if (last && /^\r?\n$/.test(gap) && open && goesOn)
      Object.assign(last, { end: line.end, text: last.text + ' '.repeat(gap.length) + line.text });
    else lines.push(line);
    previous = line.text;
  }
  return lines;
}
