import { sum } from './describe.js';

/** What one query counts for. */
export interface Unit {
  /** The traffic that it stands for. */
  weight: number;
  /** Queries with the same number are not independent. */
  cluster: number;
  /** Where a run can stop before its heaviest queries: the `unevenness` of all its weights. Otherwise 1. */
  ahead: number;
}

export const PLAIN: Unit = { weight: 1, cluster: -1, ahead: 1 };

/** How many times more queries these weights need than equal ones, for the same precision (Kish 1965). */
export function unevenness(weights: readonly number[]): number {
  const total = sum(weights);
  return weights.length * sum(weights.map((weight) => (weight / total) ** 2));
}

/** The weighted sum of the values in each cluster, with the weights scaled to a mean of 1. */
export function clusterSums(values: readonly number[], units: readonly Unit[]): number[] {
  const scale = units.length / sum(units.map(({ weight }) => weight));
  const sums = new Map<number, number>();
  for (const [at, { weight, cluster }] of units.entries())
    sums.set(cluster, (sums.get(cluster) ?? 0) + scale * weight * (values[at] ?? 0));
  return [...sums.values()];
}

export function weightedMean(values: readonly number[], units?: readonly Unit[]): number {
  return sum(units ? clusterSums(values, units) : values) / values.length;
}

export interface Estimate {
  value: number;
  /** Its standard error. With one cluster there is none to be had, so it is infinite. */
  error: number;
  /** How many independent and equal units the clusters are worth. */
  size: number;
  /** The same for the queries, were they independent. */
  queries: number;
}

/**
 * The weighted Σ parts ÷ Σ wholes, or the weighted mean. Its error comes from the spread between clusters, and a heavy
 * cluster's residual is enlarged by the pull that it has on the mean (Bell and McCaffrey 2002).
 * `unseen` is further variance of the sum, as it would be with equal weights.
 */
export function estimate(
  parts: readonly number[],
  units: readonly Unit[],
  { wholes = parts.map(() => 1), unseen = 0 }: { wholes?: readonly number[]; unseen?: number } = {},
): Estimate {
  const [tops, bases] = [clusterSums(parts, units), clusterSums(wholes, units)];
  const base = sum(bases);
  const value = sum(tops) / base;
  const seen = unevenness(units.map(({ weight }) => weight));
  const hidden = Math.max(1, (units[0]?.ahead ?? 1) / seen);
  const squares = sum(bases.map((own, at) => ((tops[at] ?? 0) - value * own) ** 2 / Math.max(1e-9, 1 - own / base)));
  return {
    value,
    error: bases.length < 2 ? Number.POSITIVE_INFINITY : Math.sqrt(hidden * (squares + unseen * seen)) / base,
    size: bases.length / unevenness(bases) / hidden,
    queries: units.length / seen / hidden,
  };
}
