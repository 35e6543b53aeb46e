import { memo } from '../core/collections.js';
import type { TrialSummary } from '../core/trial.js';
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

export function quantileMetric(byQuery: Map<string, number[]>, share: number, frame: Frame | undefined): Metric {
  const [times, units, n] = [[...byQuery.values()], unitsOf(frame, byQuery.keys()), byQuery.size];
  if (n === 0) return UNKNOWN;
  return { ...(units ? weightedQuantile(times, units, share) : quantileInterval(times.flat(), share, n)), n };
}
