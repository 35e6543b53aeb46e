import { mean } from '../stats/describe.js';
import { ALPHA } from '../stats/intervals.js';
import { holm, pairedTest } from '../stats/paired.js';
import { queriesToDetect } from '../stats/power.js';
import type { Scores } from './scores.js';
import type { Pair } from './types.js';

/** a − b on each query that both have, in the order of a's. */
export function differences(a: Scores, b: Scores): number[] {
  const gaps: number[] = [];
  for (const [queryId, score] of a.byQuery) {
    const other = b.byQuery.get(queryId);
    if (other !== undefined) gaps.push(score - other);
  }
  return gaps;
}

function moreQueries(gaps: number[], comparisons: number): number | null {
  const gap = mean(gaps);
  if (Math.abs(gap) < 1e-12) return null;
  const spread = Math.sqrt(mean(gaps.map((difference) => difference ** 2)));
  const more = Math.max(10, queriesToDetect(gap, spread, comparisons) - gaps.length);
  return Number(more.toPrecision(2));
}

/** Tests every two providers that share a query, with Holm's correction across the pairs. */
export function comparePairs(scores: Map<string, Scores>, seed: number): Pair[] {
  const providers = [...scores];
  const tested = providers.flatMap(([a, first], index) =>
    providers.slice(index + 1).flatMap(([b, second]) => {
      const gaps = differences(first, second);
      return gaps.length === 0 ? [] : [{ a, b, gaps, ...pairedTest(gaps, first.binary && second.binary, seed) }];
    }),
  );
  const adjusted = holm(tested.map(({ p }) => p));
  return tested.map(({ a, b, gaps, n, aOnly, bOnly, test, p, difference }, index) => {
    const p_adjusted = adjusted[index] ?? 1;
    const winner = p_adjusted < ALPHA ? (difference.value > 0 ? a : b) : null;
    const more_queries = winner ? null : moreQueries(gaps, tested.length);
    return { a, b, n, a_only: aOnly, b_only: bOnly, test, p, p_adjusted, difference, winner, more_queries };
  });
}
