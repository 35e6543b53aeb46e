import type { Query } from '../core/query.js';
import { readCell, readList } from './cells.js';
import { literal } from './literal.js';

type AnswerSet = NonNullable<Query['answer_set']>;

/** A mark inside brackets or quotes parts nothing, and neither does the comma of 1,000 or of May 4, 2020. */
const WHOLE =
  /\([^()]*\)|"[^"]*"|“[^“”]*”|\d,\d{3}(?!\d)|\b\p{Lu}\p{Ll}{2,8}\.? \d\d?, \d{4}|&#?\w{1,6};|, (?:Jr|Sr|Inc|Ltd)\b/gu;
/** The first that a text holds parts it. Labelled groups, as in "Chad: 2009, 2020, Peru: 2020", stay together. */
const SEPARATORS = [/\|/g, /\n/g, /;/g, /(?<=:.{0,200}),(?=[^,:]{1,80}:)/g, /,/g];
/** "and" is part of many names, as in Trinidad and Tobago, but not after a bracket or between two numbers. */
const SURE_AND = /(?<=\)) and |(?<=^\d+) and (?=\d+$)/;

/** The items of a list that was written out as one text. */
export function itemsIn(text: string): string[] {
  const masked = text.replace(WHOLE, (whole) => '_'.repeat(whole.length));
  const cuts = SEPARATORS.map((mark) => [...masked.matchAll(mark)]).find(({ length }) => length > 0) ?? [];
  const items = [-1, ...cuts.map(({ index }) => index)]
    .map((cut, at) => text.slice(cut + 1, cuts[at]?.index).trim())
    .flatMap((item) => item.split(SURE_AND))
    .map((item) => item.replace(/^(and|\d\d?[.)]|[-•*]) +|(?<=\p{Ll}{4})\.$/gu, '').replace(/^"([^"]*)"$/, '$1'));
  return [...new Set(items)].filter(Boolean);
}

/** In a list, an inner list holds one item's spellings. In a text, " / " parts them. @throws BadCell */
export function readAnswerSet(value: unknown): AnswerSet | undefined {
  const given = literal(typeof value === 'string' ? readCell(value) : value);
  const listed = (text: string): string[] => (text.startsWith('[') ? readList(text) : itemsIn(text));
  const items = Array.isArray(given) ? given : listed(readCell(given)).map((item) => item.split(' / '));
  const set = items.flatMap((item): AnswerSet => {
    const spellings = readList([item]);
    return spellings.length > 1 ? [spellings] : spellings;
  });
  const distinct = [...new Map(set.map((item) => [JSON.stringify(item), item])).values()];
  return distinct.length > 0 ? distinct : undefined;
}

/** Whether one gold answer reads like several items, or like several ways to say one. */
export function mayBeSeveral(answer: string): boolean {
  if (answer.length > 300) return false;
  const items = itemsIn(answer);
  const isList = items.length > 2 || (items.length === 2 && /,.* (and|&) |[;|\n]/.test(answer));
  const areShort = (parts: string[]): boolean => parts.every((part) => part.split(' ').length <= 6);
  const ways = answer.split(/、| \/ | \(?(?:or|aka|a\.k\.a\.|also known as) |(?<=\p{Ll}{3})\/(?=\p{Lu}\p{Ll}{2})/u);
  return (
    (isList && areShort(items)) || (ways.length > 1 && areShort(ways) && !/ or (more|less|so)\b|:\/\//.test(answer))
  );
}
