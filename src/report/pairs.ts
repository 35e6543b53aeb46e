import { anytimeTest, decisiveWealth } from '../stats/betting.js';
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

function* pairsOf(scores: Map<string, Scores>): Generator<{ a: string; b: string; gaps: number[]; binary: boolean }> {
  const providers = [...scores];
  for (const [index, [a, first]] of providers.entries()) {
    for (const [b, second] of providers.slice(index + 1)) {
      const gaps = differences(first, second);
      if (gaps.length > 0) yield { a, b, gaps, binary: first.binary && second.binary };
    }
  }
}

/** Tests every two providers that share a query, with Holm's correction across the pairs. */
export function comparePairs(scores: Map<string, Scores>, seed: number): Pair[] {
  const tested = [...pairsOf(scores)].map((pair) => ({ ...pair, ...pairedTest(pair.gaps, pair.binary, seed) }));
  const adjusted = holm(tested.map(({ p }) => p));
  return tested.map(({ a, b, gaps, n, aOnly, bOnly, test, p, difference }, index) => {
    const p_adjusted = adjusted[index] ?? 1;
    const winner = p_adjusted < ALPHA ? (difference.value > 0 ? a : b) : null;
    const more_queries = winner ? null : moreQueries(gaps, tested.length);
    return { a, b, n, a_only: aOnly, b_only: bOnly, test, p, p_adjusted, difference, winner, more_queries };
  });
}

/** The same for a run that stops when it is decided, by the test that decides it. The scores must be in the shuffled order. */
export function comparePairsAnytime(scores: Map<string, Scores>): Pair[] {
  const decisive = decisiveWealth(scores.size);
  return [...pairsOf(scores)].map(({ a, b, gaps }) => {
    const { wealth, favoursA, difference } = anytimeTest(gaps);
    const winner = wealth >= decisive ? (favoursA ? a : b) : null;
    const [a_only, b_only] = [gaps.filter((gap) => gap > 0).length, gaps.filter((gap) => gap < 0).length];
    const [p, p_adjusted] = [Math.min(1, 2 / wealth), Math.min(1, (ALPHA * decisive) / wealth)];
    const more_queries = winner ? null : moreQueries(gaps, ALPHA * decisive);
    return { a, b, n: gaps.length, a_only, b_only, test: 'betting', p, p_adjusted, difference, winner, more_queries };
  });
}
