import { groupBy, memo } from '../core/collections.js';
import type { Measure, TrialState, TrialSummary } from '../core/trial.js';
import { anytimeShare } from '../stats/betting.js';
import { sum } from '../stats/describe.js';
import { clusteredMean, wilson } from '../stats/intervals.js';
import { unitOf } from './catalog.js';
import type { Metric } from './types.js';

export const UNKNOWN: Metric = { value: null, low: null, high: null, n: 0 };

/** A figure that has no interval, such as a total. */
export function exact(value: number | null, n: number): Metric {
  return { value: value !== null && Number.isFinite(value) ? value : null, low: null, high: null, n };
}

export function stateCounts(trials: readonly TrialSummary[]): Record<TrialState, number> {
  const counts = { answered: 0, empty: 0, error: 0, ungraded: 0, pending: 0, skipped: 0 };
  for (const { state } of trials) counts[state]++;
  return counts;
}

/** One metric's values, a pair of sums for each query. */
class Column {
  readonly #parts: number[] = [];
  readonly #wholes: number[] = [];
  #zeroOrOne = true;

  /** Adds one query, as the mean of its repeats. */
  add(measures: Measure[]): void {
    let [part, whole] = [0, 0];
    for (const measure of measures) {
      this.#zeroOrOne &&= measure === 0 || measure === 1;
      part += typeof measure === 'number' ? measure : measure[0];
      whole += typeof measure === 'number' ? 1 : measure[1];
    }
    if (whole === 0) return;
    this.#parts.push(part / measures.length);
    this.#wholes.push(whole / measures.length);
  }

  metric(name: string, seed: number, anytime: boolean): Metric {
    const n = this.#parts.length;
    if (n === 0) return UNKNOWN;
    const isShare = unitOf(name) === 'share';
    if (isShare && anytime && this.#wholes.every((whole) => whole === 1)) return { ...anytimeShare(this.#parts), n };
    if (isShare && this.#zeroOrOne) return { ...wilson(sum(this.#parts), n), n };
    const { value, low, high } = clusteredMean(this.#parts, this.#wholes, seed);
    if (!isShare) return n < 2 ? exact(value, n) : { value, low: Math.max(0, low), high, n };
    // Queries that all score the same show no spread, though an unseen one could differ.
    if (n < 2 || high - low < 1e-12) return { ...wilson(value * n, n), value, n };
    return { value, low: Math.max(0, low), high: Math.min(1, high), n };
  }
}

/** Every measure that these trials carry, and the headline, each with the query as its unit. `anytime` gives shares the intervals that hold after early stopping. */
export function measuredMetrics(
  trials: readonly TrialSummary[],
  headline: string,
  seed: number,
  anytime = false,
): Record<string, Metric> {
  const columns = new Map<string, Column>();
  const scores = new Column();
  const done = trials.filter(({ state }) => state !== 'pending' && state !== 'skipped');
  for (const own of groupBy(done, ({ queryId }) => queryId).values()) {
    const measured = groupBy(
      own.flatMap(({ facts }) => Object.entries(facts.measures)),
      ([name]) => name,
    );
    for (const [name, values] of measured)
      memo(columns, name, () => new Column()).add(values.map(([, value]) => value));
    scores.add(own.flatMap(({ score }) => score ?? []));
  }
  const ordered = [...columns.set(headline, scores)].sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }));
  return Object.fromEntries(ordered.map(([name, column]) => [name, column.metric(name, seed, anytime)]));
}
