import { byText, memo } from '../core/collections.js';
import { fieldValues, type Query } from '../core/query.js';
import type { TrialSummary } from '../core/trial.js';
import type { RunData } from './data.js';
import { frameOf } from './frame.js';
import { measuredMetrics, stateCounts } from './metrics.js';
import type { Metric, ProviderFigures, Slice } from './types.js';

/** A field with more values than this shows only its commonest. */
const MOST_VALUES = 50;

/** The metrics of some of a run's trials, with the intervals that its design calls for. */
export function headlineMetrics(data: RunData, trials: TrialSummary[], frame = frameOf(data)): Record<string, Metric> {
  const { seed, stopWhenDecided } = data.run.design;
  return measuredMetrics(trials, data.scoring.headline, seed, stopWhenDecided, frame);
}

/** Each provider's figures on some of the queries. */
export function figuresOn(data: RunData, trials: Map<string, TrialSummary[]>, ids: Set<string>): ProviderFigures[] {
  return data.providers.map(({ name, band }) => {
    const own = (trials.get(name) ?? []).filter(({ queryId }) => ids.has(queryId));
    return { name, band, trials: stateCounts(own), metrics: headlineMetrics(data, own) };
  });
}

/** Gives the slices of this field that a query is in. Where the field is a flag, one that is absent is false. */
export function slicer({ queries }: RunData, field: string): (query: Query) => string[] {
  const isFlag = [...queries.values()].some(
    (query) => query[field] === true && (field === 'unanswerable' || !query.unanswerable),
  );
  return (query) =>
    isFlag ? [String(query[field] === true)] : query[field] === false ? [] : fieldValues(query, field);
}

export function sliceBy(data: RunData, trials: Map<string, TrialSummary[]>, field: string): Slice[] {
  const queries = [...data.queries.values()].filter((query) => !query.unanswerable);
  const isFlag = queries.some((query) => query[field] === true);
  const valuesOf = slicer(data, field);
  const groups = new Map<string, Set<string>>();
  for (const query of queries) for (const value of valuesOf(query)) memo(groups, value, () => new Set()).add(query.id);
  return [...groups]
    .sort(([a, aIds], [b, bIds]) => bIds.size - aIds.size || byText(a, b))
    .slice(0, MOST_VALUES)
    .sort(([a], [b]) => (isFlag ? byText(b, a) : byText(a, b)))
    .map(([value, ids]) => ({ field, value, queries: ids.size, providers: figuresOn(data, trials, ids) }));
}
