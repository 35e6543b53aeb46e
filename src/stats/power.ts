import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import { ALPHA } from './intervals.js';

const POWER = 0.8;
/** The share of queries on which two providers are assumed to differ, where no result says. */
export const DISAGREEMENT = 0.2;

function reach(comparisons: number): number {
  return normalQuantile(1 - ALPHA / comparisons / 2, 0, 1) + normalQuantile(POWER, 0, 1);
}

/** The paired queries that show a true `gap` four times in five, given the standard deviation of the differences. */
export function queriesToDetect(gap: number, spread: number, comparisons = 1): number {
  return Math.ceil(((reach(comparisons) * spread) / gap) ** 2);
}

/** The smallest true gap that `n` paired queries show four times in five. */
export function detectableGap(n: number, spread: number, comparisons = 1): number {
  return (reach(comparisons) * spread) / Math.sqrt(n);
}
