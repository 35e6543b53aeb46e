import fc from 'fast-check';
import { expect, it } from 'vitest';
import { scoreRanking } from '../../src/stats/ranking.js';

it('does not reward returning fewer results', () => {
  const { precision, ndcg } = scoreRanking([{ grade: 3, group: 0 }], [3, 3], 2, 3);
  expect(precision).toBe(0.5);
  expect(ndcg).toBeCloseTo(1 / (1 + 1 / Math.log2(3)), 12);
});

it('keeps every score within 0 and 1, and gives nothing for repeating a result', () => {
  const result = fc.record({ grade: fc.integer({ min: 0, max: 3 }), group: fc.integer({ min: 0, max: 4 }) });
  const property = fc.property(
    fc.array(result, { maxLength: 8 }),
    fc.integer({ min: 1, max: 3 }),
    (ranking, relevant) => {
      const pool = [0, 1, 2, 3, 4].map((own) =>
        Math.max(0, ...ranking.map(({ grade, group }) => (group === own ? grade : 0))),
      );
      const scores = scoreRanking(ranking, pool, 16, relevant);
      expect(Object.values(scores).every((score) => score >= 0 && score <= 1 + 1e-12)).toBe(true);
      expect(scoreRanking([...ranking, ...ranking], pool, 16, relevant)).toEqual(scores);
    },
  );
  fc.assert(property, { seed: 1 });
});
