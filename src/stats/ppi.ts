import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import { estimate, PLAIN, type Unit } from './clusters.js';
import { mean, sum, variance } from './describe.js';
import { criticalValue } from './gap.js';
import { ALPHA, type Interval, wilson, Z95 } from './intervals.js';
import { weightedShare } from './weighted.js';

// Prediction-powered inference with a tuned weight: PPI++ (Angelopoulos, Duchi and Zrnic 2023).
// It is written as a regression estimator, which is the same figure, and which lets a query hold several answers.

/** Below this many random labels the interval does not keep its promise. */
export const FEWEST_LABELS = 50;

/** One judged thing, scored 0 or 1. */
export interface Prediction {
  query: string;
  /** Its share of its query's score. */
  weight: number;
  machine: number;
  /** Only for those in the random sample. */
  human?: number;
  /** The score is a fact that needs no judge, as that of a failed call. */
  certain?: boolean;
}

export interface Rectified {
  /** Each query's score, with people's labels where they were drawn and the calibrated machine's elsewhere. */
  byQuery: Map<string, number>;
  /** What not knowing the other labels adds to the variance of the sum of those scores. */
  doubt: number;
  labels: number;
}

/** Fits people's labels to the machine's on the sample, and carries the fit to the rest. */
export function rectify(predictions: readonly Prediction[]): Rectified {
  const judged = predictions.filter(({ certain }) => !certain);
  const sample = judged.flatMap(({ weight, machine, human }) =>
    human === undefined ? [] : { weight, machine, human },
  );
  const n = sample.length;
  const total = (of: (it: (typeof sample)[number]) => number): number => sum(sample.map((it) => it.weight * of(it)));
  const machineMean = total(({ machine }) => machine) / total(() => 1);
  const humanMean = total(({ human }) => human) / total(() => 1);
  const spread = total(({ machine }) => (machine - machineMean) ** 2);
  const together = total(({ machine, human }) => (machine - machineMean) * (human - humanMean));
  const slope = spread > 1e-12 ? Math.min(1, Math.max(0, together / spread)) : 0;
  const fitted = (machine: number): number => humanMean + slope * (machine - machineMean);

  const byQuery = new Map<string, number>();
  for (const { query, weight, machine, human, certain } of predictions)
    byQuery.set(query, (byQuery.get(query) ?? 0) + weight * (certain ? machine : (human ?? fitted(machine))));
  const size = judged.length;
  if (n === size) return { byQuery, doubt: 0, labels: n };
  // One error is added to those seen: a judge that was right n times is not thereby always right.
  const squares = sum(sample.map(({ weight, machine, human }) => (weight * (human - fitted(machine))) ** 2));
  const residual = (squares + mean(judged.map(({ weight }) => weight ** 2))) / (n - 1);
  return { byQuery, doubt: residual * (size - n) * (1 + size / n), labels: n };
}

function varianceOfMean(values: number[], doubt: number): number {
  return (values.length > 1 ? variance(values) / values.length : 0) + doubt / values.length ** 2;
}

/** The corrected share, with Wilson's interval on the number of plain labels that would be as precise. */
export function correctedShare({ byQuery, doubt, labels }: Rectified, units?: readonly Unit[]): Interval {
  const scores = [...byQuery.values()];
  if (units) return weightedShare(scores, units, { unseen: doubt });
  const value = Math.min(1, Math.max(0, mean(scores)));
  const spread = Math.max(value * (1 - value), 1 / (labels + 1));
  const n = doubt === 0 ? scores.length : Math.min(scores.length, spread / varianceOfMean(scores, doubt));
  return { ...wilson(value * n, n), value };
}

/** a − b on the queries that both have; null if they share fewer than two. `z` is the gap in standard errors. */
export function correctedGap(
  a: Rectified,
  b: Rectified,
  frame?: ReadonlyMap<string, Unit>,
): (Interval & { z: number }) | null {
  const gaps = [...a.byQuery].flatMap(([query, score]) => {
    const other = b.byQuery.get(query);
    return other === undefined ? [] : score - other;
  });
  if (gaps.length < 2) return null;
  // The last term keeps some width where every query shows the same gap.
  const unseen = a.doubt + b.doubt + 1;
  const shared = [...a.byQuery.keys()].filter((query) => b.byQuery.has(query));
  const weighted =
    frame &&
    estimate(
      gaps,
      shared.map((query) => frame.get(query) ?? PLAIN),
      { unseen },
    );
  const value = weighted?.value ?? mean(gaps);
  const error = weighted
    ? (weighted.error * criticalValue(2, weighted.size, false)) / Z95
    : Math.sqrt(varianceOfMean(gaps, unseen));
  return { value, low: Math.max(-1, value - Z95 * error), high: Math.min(1, value + Z95 * error), z: value / error };
}

/** The least |z| that Holm's step-down correction finds significant among these; infinite if none is. */
export function holmThreshold(zs: readonly number[]): number {
  const sizes = zs.map(Math.abs).sort((a, b) => b - a);
  const failed = sizes.findIndex((size, rank) => size <= normalQuantile(1 - ALPHA / 2 / (sizes.length - rank), 0, 1));
  return sizes[(failed < 0 ? sizes.length : failed) - 1] ?? Number.POSITIVE_INFINITY;
}
