import { isObject, type JsonObject } from '../core/json.js';
import type { Query } from '../core/query.js';
import { BadCell, quoted, readCell } from './cells.js';
import { literal } from './literal.js';
import { keyOf } from './names.js';

const PLACEHOLDER =
  /^[[<({]?(tb[acd]|to ?do|fixme|n\/a|\?+|[-–—]+|\.{3}|…|placeholder|to be (determined|decided|confirmed|added|filled( in)?)|fill (me |this )?in)[\]>)}]?[.?!]*$|^(TBD|TODO|FIXME) ?[:(-]/i;
const GOLD = [
  'answers',
  'answer_set',
  'correct_looks_like',
  'answer_must_contain',
  'acceptable_sources',
  'scoring_card',
];

/** Takes out gold such as "TBD", which would otherwise fail every provider. */
export function dropPlaceholders(row: Query, notes: Set<string>): void {
  const isReal = (value: unknown): boolean => typeof value !== 'string' || !PLACEHOLDER.test(value);
  for (const field of row.unanswerable ? [] : GOLD) {
    const value = row[field];
    if (value === undefined || [value].flat().every(isReal)) continue;
    const real = [value].flat().filter(isReal);
    notes.add(`Placeholders such as "TBD" or "n/a" in "${field}" are not gold, and were read as empty.`);
    if (real.length > 0) row[field] = real;
    else delete row[field];
  }
}

const CHOICES = /^(answer)?(choices|options)$/;
const ONE_CHOICE = /^((choice|option)\d|(choice|option)?[a-e])$/;

/** The options of a multiple-choice row: a list, or a column for each. */
function choicesOf(fields: JsonObject): string[] {
  const named = (pattern: RegExp): unknown[] =>
    Object.keys(fields).flatMap((name) => (pattern.test(keyOf(name)) ? [literal(fields[name])] : []));
  const [list] = named(CHOICES);
  const items = isObject(list) ? (list.text ?? Object.values(list)) : (list ?? named(ONE_CHOICE));
  return Array.isArray(items) && items.length > 1 ? items.map((item) => String(isObject(item) ? item.text : item)) : [];
}

const POSITION = /^\(?(\d\d?|[A-J])[).]?$/i;

/** Where a column's answers are positions among the rows' choices, gives the choice that an answer stands for. */
export function choiceReader(
  names: string[],
  rows: JsonObject[],
  answerOf: (fields: JsonObject) => unknown,
): ((answer: string, fields: JsonObject) => string) | undefined {
  if (!names.some((name) => CHOICES.test(keyOf(name)) || ONE_CHOICE.test(keyOf(name)))) return undefined;
  const picks = rows
    .map((fields) => ({
      answer: String([literal(answerOf(fields))].flat()[0] ?? '').trim(),
      choices: choicesOf(fields),
    }))
    .filter(({ answer, choices }) => answer !== '' && choices.length > 0);
  const pointing = picks.filter(({ answer, choices }) => POSITION.test(answer) && !choices.includes(answer));
  if (pointing.length * 2 <= picks.length) return undefined;
  const fromZero = pointing.some(({ answer }) => answer === '0');
  const fromOne = pointing.some(({ answer, choices }) => Number(answer) === choices.length);
  return (answer, fields) => {
    const [choices, position] = [choicesOf(fields), answer.match(POSITION)?.[1]];
    if (!position || choices.length === 0) return answer;
    const isLetter = /\D/.test(position);
    const choice = choices[isLetter ? Number.parseInt(position, 36) - 10 : Number(position) - Number(fromOne)];
    if (choice !== undefined && (isLetter || fromZero !== fromOne)) return readCell(choice);
    throw new BadCell(
      `holds ${quoted(answer)}, which looks like a position in the row's choices, but ${isLetter ? 'there is no such choice' : 'nothing shows whether they count from 0 or from 1'}.`,
      "Write the choice's own text, or its letter.",
    );
  };
}
