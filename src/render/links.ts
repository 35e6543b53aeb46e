import { count } from '../core/words.js';
import type { TrialFilter } from '../report/filter.js';
import type { AnyTally } from '../report/tally.js';
import type { Metric, Pair } from '../report/types.js';

/** Where a figure leads in the app. In a table, it is narrowed to the provider of its column or row. */
export interface Link extends TrialFilter {
  /** What the explorer then lists, as in "14 claims". */
  opens: string;
  /** The id of the run, if it is not the report's. */
  run?: string;
  /** The app's page, if it is not the explorer. */
  view?: 'changes';
}

export const countOf = (n: number, unit = 'trial'): string => count(n, unit, unit === 'query' ? 'queries' : undefined);

/** The trials that a metric rests on. */
export function metricLink(name: string, metric: Pick<Metric, 'n'>, within?: Partial<Link>): Link {
  return { ...within, metric: name, opens: countOf(metric.n, 'query') };
}

/** The trials in which a tally counted `n`. */
export function tallyLink<Key extends string>(
  { name, unit }: Pick<AnyTally<Key>, 'name' | 'unit' | 'labels'>,
  key: Key,
  n: number,
  within?: Partial<Link>,
): Link {
  return { ...within, count: key === '' ? name : `${name}:${key}`, opens: countOf(n, unit) };
}

/** The queries on which one of a pair did better; with none named, those on which either did. */
export function pairLink({ a, b, a_only, b_only }: Pair, better?: string, within?: TrialFilter): Link {
  if (better === a) return { ...within, better: a, worse: b, opens: countOf(a_only, 'query') };
  if (better === b) return { ...within, better: b, worse: a, opens: countOf(b_only, 'query') };
  return { ...within, better: a, worse: b, either: true, opens: countOf(a_only + b_only, 'query') };
}

/** The queries of a slice. */
export function sliceLink(field: string, value: string, queries: number): Link {
  return { field, value, among: 'answerable', opens: countOf(queries, 'query') };
}
