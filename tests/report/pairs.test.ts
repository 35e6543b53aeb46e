import { expect, it } from 'vitest';
import { comparePairs } from '../../src/report/pairs.js';
import { seededRandom } from '../../src/stats/random.js';

it('five equal providers seldom yield a winning pair, in 2,000 seeded simulations', () => {
  const random = seededRandom(7);
  const draw = () => ({
    byQuery: new Map(Array.from({ length: 300 }, (_, i) => [i, Number(random() < 0.7)])),
    binary: true,
  });
  const anyWinner = () =>
    comparePairs(new Map([...'abcde'].map((name) => [name, draw()])), 1).some(({ winner }) => winner);
  expect(Array.from({ length: 2000 }, anyWinner).filter(Boolean).length / 2000).toBeLessThanOrEqual(0.06);
});
