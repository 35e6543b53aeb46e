import binomialCdf from '@stdlib/stats-base-dists-binomial-cdf';
import { expect, test } from 'vitest';
import { ringOf } from '../../../src/features/compare/ring.js';
import { shareWithWinner, simulatedPairs } from './simulate.js';

test('of two providers on 100 queries, equals get a winner in at most 5% of runs, and 0.65 wins in at least 80%', () => {
  // With no ties a run is its number of wins, so the rates are exact.
  const winnerWith = (wins) =>
    simulatedPairs(2, 100, (a, _, at) => (at < wins === (a === 0) ? 'win' : 'loss'))[0].winner;
  const fewest = Array.from({ length: 20 }, (_, more) => 51 + more).find((wins) => winnerWith(wins) === '0');
  expect([winnerWith(100 - fewest), winnerWith(101 - fewest)]).toEqual(['1', null]);
  expect(2 * (1 - binomialCdf(fewest - 1, 100, 0.5))).toBeLessThanOrEqual(0.05);
  expect(1 - binomialCdf(fewest - 1, 100, 0.65)).toBeGreaterThanOrEqual(0.8);
});

test('four equal providers, whose preferences depend on each other, seldom get a winner', () => {
  expect(shareWithWinner({ size: 4, queries: 30, ties: 0.3, runs: 80 })).toBeLessThanOrEqual(0.05);
});

test('over the queries, each provider meets every other about equally often', () => {
  const met = new Map();
  for (let query = 0; query < 700; query++) {
    const trials = [...'abcdefgh'].map((provider) => ({ queryId: `${query}`, provider, repeat: 0, region: '' }));
    for (const pair of ringOf(trials)) {
      const name = pair
        .map(({ provider }) => provider)
        .sort()
        .join();
      met.set(name, (met.get(name) ?? 0) + 1);
    }
  }
  expect(met.size).toBe(28);
  for (const times of met.values()) expect(Math.abs(times - 200)).toBeLessThan(45);
});
