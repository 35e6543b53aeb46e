import type { TrialSummary } from '../core/trial.js';
import { decisiveWealth } from '../stats/betting.js';
import { estimate, type Unit, weightedMean } from '../stats/clusters.js';
import { mean } from '../stats/describe.js';
import { ALPHA } from '../stats/intervals.js';
import { holm } from '../stats/paired.js';
import { queriesToDetect } from '../stats/power.js';
import { isRelative } from './catalog.js';
import type { RunData } from './data.js';
import { comparedIn } from './finals.js';
import { frameOf, unitsOf } from './frame.js';
import { type Sampling, sidedTest } from './gap-test.js';
import type { Scores } from './scores.js';
import { scoresOf } from './scores.js';
import type { Pair } from './types.js';

/** a − b on each query that both have, in the order of a's, with what those queries count for. */
export function differences(a: Scores, b: Scores): { gaps: number[]; units?: Unit[] } {
  const shared = [...a.byQuery.keys()].filter((queryId) => b.byQuery.has(queryId));
  const gaps = shared.map((queryId) => (a.byQuery.get(queryId) ?? 0) - (b.byQuery.get(queryId) ?? 0));
  return { gaps, units: unitsOf(a.frame, shared) };
}

function moreQueries({ gaps, units }: ReturnType<typeof differences>, comparisons: number): number | null {
  const gap = weightedMean(gaps, units);
  const spread = units
    ? Math.hypot(gap, estimate(gaps, units).error * Math.sqrt(gaps.length))
    : Math.sqrt(mean(gaps.map((difference) => difference ** 2)));
  if (Math.abs(gap) < 1e-12 || !Number.isFinite(spread)) return null;
  const more = Math.max(10, queriesToDetect(gap, spread, comparisons) - gaps.length);
  return Number(more.toPrecision(2));
}

/** The scores with all that is ungraded counted as wrong (0) or right (1), unless the other is ungraded there too. */
function atWorst(own: Scores, other: Scores, side: 0 | 1): Scores {
  const byQuery = new Map(own.byQuery);
  for (const [id, range] of own.ranges ?? [])
    if (own.opposed || byQuery.has(id) || other.byQuery.has(id)) byQuery.set(id, range[side]);
  return { ...own, byQuery, binary: own.binary && [...byQuery.values()].every(Number.isInteger) };
}

/** `adjust` corrects the p-values for the number of pairs. A win must also hold with every gap counted against it. */
function compare(
  scores: Map<string, Scores>,
  sampling: Pick<Sampling, 'stoppedEarly' | 'seed'>,
  adjust: (p: number[]) => number[],
  comparisons?: number,
): Pair[] {
  const test = (a: Scores, b: Scores): ReturnType<typeof sidedTest> => {
    const { gaps, units } = differences(a, b);
    return sidedTest(gaps, { ...sampling, binary: a.binary && b.binary, units });
  };
  const providers = [...scores];
  const tested = providers.flatMap(([a, first], index) =>
    providers.slice(index + 1).flatMap(([b, second]) => {
      const shared = differences(first, second);
      return shared.gaps.length > 0 ? { a, b, first, second, shared, ...test(first, second) } : [];
    }),
  );
  const seen = adjust(tested.map(({ p }) => p));
  const pValues = tested.map(({ first, second, favoursA, p }, index) => {
    if ((seen[index] ?? 1) >= ALPHA || !(first.ranges?.size || second.ranges?.size)) return p;
    const [ahead, behind] = favoursA ? [first, second] : [second, first];
    const worst = test(atWorst(ahead, behind, 0), atWorst(behind, ahead, 1));
    return worst.favoursA ? Math.max(p, worst.p) : 1;
  });
  const adjusted = adjust(pValues);
  return tested.map(({ a, b, shared, test: name, difference, favoursA }, index) => {
    const { gaps } = shared;
    const [p = 1, p_adjusted = 1] = [pValues[index], adjusted[index]];
    const winner = p_adjusted < ALPHA ? (favoursA ? a : b) : null;
    const [a_only, b_only] = [gaps.filter((gap) => gap > 1e-12).length, gaps.filter((gap) => gap < -1e-12).length];
    // Where gaps undo a win, it is grades that are missing, and not queries.
    const more_queries = (seen[index] ?? 1) < ALPHA ? null : moreQueries(shared, comparisons ?? tested.length);
    return { a, b, n: gaps.length, a_only, b_only, test: name, p, p_adjusted, difference, winner, more_queries };
  });
}

/** Tests every two providers that share a query, with Holm's correction across the pairs. */
export function comparePairs(scores: Map<string, Scores>, seed: number): Pair[] {
  return compare(scores, { stoppedEarly: false, seed }, holm);
}

/** The same for a run that stops when it is decided, by the test that decides it. The scores must be in the shuffled order. */
export function comparePairsAnytime(scores: Map<string, Scores>): Pair[] {
  const orderedPairs = ALPHA * decisiveWealth(scores.size);
  const adjust = (all: number[]): number[] => all.map((p) => Math.min(1, (p * orderedPairs) / 2));
  return compare(scores, { stoppedEarly: true, seed: 0 }, adjust, orderedPairs);
}

/** The paired tests on the trials that pass `keep`, whose scores are on this metric. */
export function pairsOn(
  data: RunData,
  trials: Map<string, TrialSummary[]>,
  metric: string,
  keep: (trial: TrialSummary) => boolean = () => true,
): Pair[] {
  const scoresFor = (name: string): Scores => {
    const scores = scoresOf((trials.get(name) ?? []).filter(keep), frameOf(data));
    // The mid-p test passes 5% where one's win is always the other's loss.
    return isRelative(metric) ? { ...scores, binary: false, opposed: true } : scores;
  };
  const scores = new Map(comparedIn(data).map(({ name }) => [name, scoresFor(name)]));
  const { stopWhenDecided, seed } = data.run.design;
  return stopWhenDecided ? comparePairsAnytime(scores) : comparePairs(scores, seed);
}
