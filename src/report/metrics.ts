import { memo } from '../core/collections.js';
import type { Measure, TrialState, TrialSummary } from '../core/trial.js';
import { anytimeShare } from '../stats/betting.js';
import { sum } from '../stats/describe.js';
import { clusteredMean, type Interval, wilson } from '../stats/intervals.js';
import { weightedInterval, weightedShare } from '../stats/weighted.js';
import { byMetric, unitOf } from './catalog.js';
import { type Frame, unitsOf } from './frame.js';
import type { Metric, ProviderFigures, ProviderReport } from './types.js';

export const UNKNOWN: Metric = { value: null, low: null, high: null, n: 0 };

/** A figure that has no interval, such as a total. */
export function exact(value: number | null, n: number): Metric {
  return { value: value !== null && Number.isFinite(value) ? value : null, low: null, high: null, n };
}

/** A figure that cannot be below 0. One query, or one cluster, gives it no interval. */
export function amountOf({ value, low, high }: Interval, n: number): Metric {
  return n < 2 || !Number.isFinite(high) ? exact(value, n) : { value, low: Math.max(0, low), high, n };
}

export function stateCounts(trials: readonly TrialSummary[]): Record<TrialState, number> {
  const counts = { answered: 0, empty: 0, error: 0, ungraded: 0, pending: 0, skipped: 0 };
  for (const { state } of trials) counts[state]++;
  return counts;
}

export const madeBy = ({ trials }: ProviderFigures): number =>
  trials.answered + trials.empty + trials.error + trials.ungraded;

export const failedBy = ({ failures }: ProviderReport): number => sum(failures.map(({ trials }) => trials));

/** Whether a trial adds to a measure; with none named, to the headline. */
export function isMeasured({ state, score, facts }: TrialSummary, name?: string): boolean {
  if (state === 'pending' || state === 'skipped') return false;
  if (name === undefined) return score !== null;
  const measure = facts.measures[name];
  return typeof measure === 'object' ? measure[1] > 0 : measure !== undefined;
}

/** One metric's values, a pair of sums for each query. */
class Column {
  readonly #parts: number[] = [];
  readonly #wholes: number[] = [];
  readonly #queryIds: string[] = [];
  #zeroOrOne = true;
  #part = 0;
  #whole = 0;
  #last: string | undefined;
  #repeats = 0;

  /** A query's measures must come one after another. They are averaged. */
  add(queryId: string, measure: Measure): void {
    const part = typeof measure === 'number' ? measure : measure[0];
    const whole = typeof measure === 'number' ? 1 : measure[1];
    this.#zeroOrOne &&= measure === 0 || measure === 1;
    if (queryId !== this.#last) {
      this.#endQuery();
      this.#last = queryId;
    }
    this.#part += part;
    this.#whole += whole;
    this.#repeats++;
  }

  #endQuery(): void {
    if (this.#whole > 0) {
      this.#queryIds.push(this.#last ?? '');
      this.#parts.push(this.#part / this.#repeats);
      this.#wholes.push(this.#whole / this.#repeats);
    }
    this.#part = this.#whole = this.#repeats = 0;
  }

  metric(name: string, seed: number, anytime: boolean, frame?: Frame): Metric {
    this.#endQuery();
    const n = this.#parts.length;
    if (n === 0) return UNKNOWN;
    const isShare = unitOf(name) === 'share';
    const units = unitsOf(frame, this.#queryIds);
    if (units && isShare) return { ...weightedShare(this.#parts, units, { wholes: this.#wholes, anytime }), n };
    if (units) return amountOf(weightedInterval(this.#parts, units, { wholes: this.#wholes }), n);
    if (isShare && anytime && this.#wholes.every((whole) => whole === 1)) return { ...anytimeShare(this.#parts), n };
    if (isShare && this.#zeroOrOne) return { ...wilson(sum(this.#parts), n), n };
    const { value, low, high } = clusteredMean(this.#parts, this.#wholes, seed);
    if (!isShare) return amountOf({ value, low, high }, n);
    // Queries that all score the same show no spread, though an unseen one could differ.
    if (n < 2 || high - low < 1e-12) return { ...wilson(value * n, n), value, n };
    return { value, low: Math.max(0, low), high: Math.min(1, high), n };
  }
}

/** Every measure that these trials carry, and the headline, each with the query as its unit. The trials must be in the order of the queries. `anytime` gives shares the intervals that hold after early stopping. */
export function measuredMetrics(
  trials: readonly TrialSummary[],
  headline: string,
  seed: number,
  anytime = false,
  frame?: Frame,
): Record<string, Metric> {
  const columns = new Map<string, Column>();
  const scores = new Column();
  const newColumn = (): Column => new Column();
  for (const { queryId, state, score, facts } of trials) {
    if (state === 'pending' || state === 'skipped') continue;
    for (const name in facts.measures) memo(columns, name, newColumn).add(queryId, facts.measures[name] ?? 0);
    if (score !== null) scores.add(queryId, score);
  }
  const ordered = [...columns.set(headline, scores)].sort(([a], [b]) => byMetric(a, b));
  return Object.fromEntries(ordered.map(([name, column]) => [name, column.metric(name, seed, anytime, frame)]));
}
