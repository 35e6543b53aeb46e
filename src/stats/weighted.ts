// Intervals and tests for queries that have weights, or that come in clusters.
import { clusterSums, estimate, type Unit } from './clusters.js';
import { anytimeP, criticalValue } from './gap.js';
import { type Interval, wilson, Z95 } from './intervals.js';
import { permutationP } from './paired.js';
import { seededRandom } from './random.js';

interface Options {
  wholes?: readonly number[];
  /** The interval must hold whenever the sampling stopped. */
  anytime?: boolean;
  unseen?: number;
}

/** Two one-sided bounds make a 95% interval. */
const reach = (size: number, anytime = false): number => criticalValue(2, size, anytime);

export function weightedInterval(parts: readonly number[], units: readonly Unit[], options: Options = {}): Interval {
  const { value, error, size } = estimate(parts, units, options);
  const half = reach(size, options.anytime) * error;
  return { value, low: value - half, high: value + half };
}

/** Wilson's interval on the number of independent queries that would be as precise, after Korn and Graubard (1998). */
export function weightedShare(parts: readonly number[], units: readonly Unit[], options: Options = {}): Interval {
  const { value: raw, error, size, queries } = estimate(parts, units, options);
  const value = Math.min(1, Math.max(0, raw));
  const spread = value * (1 - value);
  // Scores of 0 and 1 can vary no less than independent ones do. Where none varies, each cluster counts once.
  const most = parts.every((part) => part === 0 || part === 1) ? queries : Number.POSITIVE_INFINITY;
  const worth = error < 1e-9 || spread < 1e-12 || !Number.isFinite(error) ? size : Math.min(most, spread / error ** 2);
  const n = worth * (Z95 / reach(size, options.anytime)) ** 2;
  return { ...wilson(value * n, n), value };
}

/**
 * Tests per-query differences. Whole clusters have their signs flipped, which is exact at any number of them.
 * With `anytime`, the test is the bet on a normal mixture that early stopping makes.
 */
export function weightedTest(
  differences: readonly number[],
  units: readonly Unit[],
  { seed, anytime }: { seed: number; anytime: boolean },
): { test: 'permutation' | 'betting'; p: number; difference: Interval } {
  // One difference is added to those seen, so that the interval has some width where all are the same.
  const options = { anytime, unseen: 1 };
  const { value, low, high } = weightedInterval(differences, units, options);
  const difference = { value, low: Math.max(-1, low), high: Math.min(1, high) };
  if (!anytime)
    return { test: 'permutation', p: permutationP(clusterSums(differences, units), seededRandom(seed)), difference };
  const { error, size } = estimate(differences, units, options);
  return { test: 'betting', p: Math.min(1, 2 * anytimeP(Math.abs(value) / error, size)), difference };
}

/** A quantile of each query's values, which count by the query's weight. A bound that the sample cannot give is null. */
export function weightedQuantile(
  perQuery: readonly (readonly number[])[],
  units: readonly Unit[],
  share: number,
): { value: number; low: number | null; high: number | null } {
  const all = perQuery
    .flatMap((values, at) => values.map((value) => ({ value, weight: units[at]?.weight ?? 1 })))
    .sort((a, b) => a.value - b.value);
  const total = all.reduce((sum, { weight }) => sum + weight, 0);
  const at = (place: number): number => {
    let passed = 0;
    for (const { value, weight } of all) {
      passed += weight;
      if (passed >= place * total) return value;
    }
    return all.at(-1)?.value ?? Number.NaN;
  };
  // Woodruff's (1952) interval: that of the share of values up to the quantile, read back as values.
  const value = at(share);
  const upTo = perQuery.map((values) => values.filter((it) => it <= value).length);
  const { error, size, queries } = estimate(upTo, units, { wholes: perQuery.map(({ length }) => length) });
  const half = reach(size) * Math.max(error, Math.sqrt((share * (1 - share)) / queries)) + 0.5 / queries;
  const bound = (place: number): number | null => (place < 0 || place > 1 ? null : at(place));
  return { value, low: bound(share - half), high: bound(share + half) };
}
