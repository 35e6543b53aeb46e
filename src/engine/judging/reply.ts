import { jsonrepair } from 'jsonrepair';
import { isObject, type JsonObject } from '../../core/json.js';

/** Parses JSON as models write it: with comments, other quotes, raw line breaks in strings or a trailing comma. */
function parseLoosely(json: string): unknown {
  try {
    return JSON.parse(jsonrepair(json));
  } catch {
    return undefined;
  }
}

/** Where the object that opens at `start` closes; -1 if it never does. One that was cut short is never completed for the judge. */
function endOfObject(text: string, start: number): number {
  let depth = 0;
  const tokens = /"(?:[^"\\]|\\.)*"?|(?<!\w)'(?:[^'\\\n]|\\.)*'|(?<!:)\/\/[^\n]*|\/\*.*?(?:\*\/|$)|[{}]/gs;
  tokens.lastIndex = start;
  for (let found = tokens.exec(text); found; found = tokens.exec(text)) {
    if (found[0] === '{') depth++;
    else if (found[0] === '}' && --depth === 0) return tokens.lastIndex;
  }
  return -1;
}

/** After two long outputs between tags, a comparing judge may go on in tags. */
const TAGGED = /^<winner>([^<]*)<\/winner>\s*(?:<reason>([^<]*))?/gm;

/** The outermost JSON objects in a model's reply, whatever prose or code fences surround them, and any winner in tags. */
export function objectsIn(reply: string): JsonObject[] {
  const objects: JsonObject[] = [...reply.matchAll(TAGGED)].map(([, winner, reason = '']) => ({ winner, reason }));
  const opening = /\{\s*(["'“/]|\w{1,40}\s*:)/g;
  for (let found = opening.exec(reply); found; found = opening.exec(reply)) {
    const end = endOfObject(reply, found.index);
    if (end < 0) break;
    const value = parseLoosely(reply.slice(found.index, end));
    if (isObject(value)) objects.push(value);
    opening.lastIndex = end;
  }
  return objects;
}

export interface Labelled<Label> {
  label: Label;
  reason: string;
  /** The judge's whole object. */
  reply: JsonObject;
}

/** A label as a judge spelt it, in lower case. A winner may be named as the material names it, such as "Output A". */
export function spellingOf(given: unknown): string | null {
  if (typeof given !== 'string' && typeof given !== 'number') return null;
  return String(given)
    .trim()
    .toLowerCase()
    .replace(/^output[ _]/, '');
}

/** The one label that a reply gives in that `field`. It must be a whole label of the set; a reply that gives two is unreadable. */
export function readLabel<Label extends string>(
  reply: string,
  labels: readonly Label[],
  field = 'grade',
): Labelled<Label> | null {
  const graded = objectsIn(reply).filter((object) => object[field] !== undefined);
  const grades = graded.map((object) => spellingOf(object[field]));
  const label = labels.find((known) => known.toLowerCase() === grades[0]);
  const last = graded.at(-1);
  if (!last || label === undefined || new Set(grades).size > 1) return null;
  return { label, reason: typeof last.reason === 'string' ? last.reason : '', reply: last };
}

/** A list of whole numbers from 0 to `most`, also where they are quoted or there is one alone. Undefined if it is anything else. */
export function numbersUpTo(most: number, given: unknown): number[] | undefined {
  const numbers = [given].flat().map((item) => (/^\s*\d+\s*$/.test(String(item)) ? Number(item) : Number.NaN));
  return numbers.every((number) => number <= most) ? numbers : undefined;
}
