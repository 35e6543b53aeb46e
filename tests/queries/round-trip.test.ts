import fc from 'fast-check';
import { expect, it } from 'vitest';
import { loadQuerySet } from '../../src/queries/load.js';
import { versionOf } from '../../src/queries/version.js';
import { writeQueries } from '../../src/queries/write.js';
import { project } from '../support/project.js';

const PIECES = [...'ab1 ,;|\t\n"\'[]{}:#=-\\é中😀\u2028\u0085', '007', '1,000', 'TRUE', 'query', 'null', '#N/A', '.0'];
const item = fc
  .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 6 })
  .map((pieces) => pieces.join('').trim())
  .filter(Boolean);
// In a table, a cell that says only null or #N/A is not text.
const text = item.filter((it) => it !== 'null' && it !== '#N/A');
// Dashes alone are a placeholder, and no gold.
const gold = item.filter((it) => !/^[[{]?-+[\]}]?\.*$/.test(it));
const list = fc.uniqueArray(gold, { minLength: 1, maxLength: 3 });
const row = fc.record(
  {
    query: text,
    type: fc.constantFrom('news', 'a, b', '007'),
    notes: text,
    answers: list,
    answer_must_contain: list,
    acceptable_sources: fc.oneof(list, fc.constant('the maker’s own site')),
    scoring_card: fc.record({ facts: list }),
    expires: fc.constant('2031-03-04'),
    hard: fc.boolean(),
    tags: list,
  },
  { requiredKeys: ['query'] },
);

it.each(['jsonl', 'json', 'csv', 'tsv', 'yaml', 'csv.gz'])(
  'reads back what it writes as %s',
  async (extension) => {
    const file = project().path(`set.${extension}`);
    await fc.assert(
      fc.asyncProperty(fc.array(row, { minLength: 1, maxLength: 5 }), async (some) => {
        const rows = some.map((it, i) => ({ id: `0${i}`, ...it }));
        await writeQueries(file, rows);
        const { set } = await loadQuerySet(file);
        expect(set.queries).toEqual(rows);
        expect(set.version).toBe(versionOf(rows.toReversed()));
      }),
      { seed: 3, numRuns: 60 },
    );
  },
  120_000,
);

it('gives an extra column another version than the field that it resembles', () => {
  const row = { id: 'a', query: 'Who?' };
  expect(versionOf([{ ...row, Type: 'news' }])).not.toBe(versionOf([{ ...row, type: 'news' }]));
});
