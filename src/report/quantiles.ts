import { memo } from '../core/collections.js';
import type { TrialSummary } from '../core/trial.js';
import type { Unit } from '../stats/clusters.js';
import { quantileInterval } from '../stats/intervals.js';
import { weightedQuantile } from '../stats/weighted.js';
import { type Frame, unitsOf } from './frame.js';
import { UNKNOWN } from './metrics.js';
import type { Metric } from './types.js';

/** The values of each query that has any. */
export function valuesByQuery(
  trials: readonly TrialSummary[],
  valuesOf: (trial: TrialSummary) => number[],
): Map<string, number[]> {
  const byQuery = new Map<string, number[]>();
  for (const trial of trials) for (const value of valuesOf(trial)) memo(byQuery, trial.queryId, () => []).push(value);
  return byQuery;
}

/** A quantile of all the queries' values, with the query or its cluster as the unit. */
export function quantileOver(values: number[][], units: readonly Unit[] | undefined, share: number): Metric {
  const n = values.length;
  if (n === 0) return UNKNOWN;
  return { ...(units ? weightedQuantile(values, units, share) : quantileInterval(values.flat(), share, n)), n };
}

export function quantileMetric(byQuery: Map<string, number[]>, share: number, frame: Frame | undefined): Metric {
  return quantileOver([...byQuery.values()], unitsOf(frame, byQuery.keys()), share);
}
