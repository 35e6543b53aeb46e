// Real prose for the stand-in's long replies, from the public test data.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const DATA = process.env.SEARCHPROOF_TEST_DATA ?? join(import.meta.dirname, '../../../shared/data');
export const hasProse = existsSync(DATA);

let whole = '';

/** Stretch `number` of the prose, of so many characters. Successive ones do not overlap until the prose runs out. */
export function prose(number, characters) {
  const read = (...path) => readFileSync(join(DATA, ...path), 'utf8');
  whole ||= [
    ...read('corpus-qa/en/corpus.jsonl')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).text),
    ...readdirSync(join(DATA, 'research/reports')).map((name) => read('research/reports', name)),
  ].join('\n\n');
  const from = (number * characters) % (whole.length - characters);
  return whole.slice(from, from + characters);
}
