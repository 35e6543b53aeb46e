import type { Span } from '../../../core/research.js';
import type { Mark } from '../facts.js';
import { blank, type Line } from './layout.js';
import { findLinks, unescaped } from './links.js';

/** Stands in for a link or marker, so that the full stops in an address end no sentence. */
const HELD = '\ue000';
const TRAILING = `(?:[ (（,;]{0,3}${HELD}+(?!${HELD})(?:[)）]\\.?)?){0,100}`;
const SENTENCE_END = new RegExp(
  `[.!?؟।]{1,4}[”"’')*_]{0,6}${TRAILING}(?=\\s+[^\\s\\p{Ll}]|\\s+\\p{Ll}+\\p{Lu}|\\s*$)|[。！？]+[”」』）*]*${TRAILING}`,
  'gu',
);
const ABBREVIATION =
  /(?:^|[^\p{L}\p{N}°&])(?:\p{Lu}|(?:\p{L}\.)+\p{L}|Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Inc|Ltd|Corp|Co|No|Figs?|Vol|vs|al|approx|ca|cf|pp?|sq|est|Jan|Feb|Aug|Sept?|Oct|Nov|Dec)$/u;
const LEAD = /^(?:\s*(?:#{1,6}|[-*+•>]|\d{1,3}\\?[.)])\s)*\s*/;

/** The sentences of one line, each with the citations that trail it. A table row is one sentence. */
export function sentencesOf(line: Line, marks: readonly Mark[]): Span[] {
  const own = marks.map(({ start, end }) => ({ start: start - line.start, end: end - line.start }));
  const text = blank(line.text, own, HELD);
  let start = text.match(LEAD)?.[0].length ?? 0;
  const row = /^\s*\|/.test(text) ? text.lastIndexOf('|') + 1 : 0;
  const ends = [...text.matchAll(SENTENCE_END)]
    .filter(({ 0: stop, index }) => {
      if (index < Math.max(row, start)) return false;
      return !/^\.[*_]*$/.test(stop) || !ABBREVIATION.test(text.slice(Math.max(0, index - 12), index));
    })
    .map(({ 0: stop, index }) => index + stop.length);
  const sentences: Span[] = [];
  for (const end of [row, ...ends, text.trimEnd().length]) {
    if (end <= start) continue;
    start += text.slice(start, end).search(/\S|$/);
    if (end > start) sentences.push({ start: line.start + start, end: line.start + end });
    start = end;
  }
  return sentences;
}

/** A stretch of text as words alone. A link that is part of the sentence keeps its text; one that only cites goes. */
export function plainText(prose: string, { start, end }: Span, marks: readonly Mark[]): string {
  let text = '';
  let at = start;
  for (const mark of marks) {
    if (mark.covers || mark.start < at || mark.end > end) continue;
    // In a reference link, [words][1], the words stay.
    const before = prose.slice(at, mark.start);
    text += mark.label === undefined ? before : before.replace(/\[([^[\]]{1,300})\]$/, '$1');
    const written = prose.slice(mark.start, mark.end);
    // So do those of one that is its own key, [words][].
    const shown =
      (mark.label === undefined ? findLinks(written)[0]?.title : written.match(/^\[(.+)\]\[\]$/)?.[1]) ?? '';
    const aside =
      /[(（.!?。\ue000][\s,;]*$/.test(text.slice(-8)) || /^\[?\d+\]?$|^https?:|^(source|link)$/i.test(shown);
    text += aside || shown === '' ? HELD : shown;
    at = mark.end;
  }
  return unescaped(text + prose.slice(at, end))
    .replace(/\s+/g, ' ')
    .replace(/ ?[(（[](?:(?:see|sources?):? )?\ue000[\ue000,; ]*[)）\]]| ?\ue000(?:[,; ]{0,2}\ue000)*/gi, '')
    .replace(
      /!\[[^\]]{0,300}\]\([^)]{0,2000}\)|<\/?(?:b|i|em|strong|su[bp]|p|li|span|div)(?: [^<>]{0,200})?>|\*+|__|`/g,
      '',
    )
    .replace(/ (?=[.,]$)/, '')
    .replace(/<br ?\/?>/g, ' ')
    .trim();
}
