import { sumKnown } from '../core/collections.js';
import type { ProviderRecord } from '../core/run.js';
import { isMade, type TrialSummary, taskUsd } from '../core/trial.js';
import { sum } from '../stats/describe.js';
import { clusteredMean } from '../stats/intervals.js';
import { weightedInterval } from '../stats/weighted.js';
import type { RunData } from './data.js';
import { type Frame, frameOf, unitsOf } from './frame.js';
import { amountOf, exact, stateCounts, UNKNOWN } from './metrics.js';
import { quantileMetric, valuesByQuery } from './quantiles.js';
import type { CoreReport, Metric } from './types.js';

/** The mean of all the queries' values, with the query or its cluster as the unit. */
function meanMetric(byQuery: Map<string, number[]>, seed: number, frame: Frame | undefined): Metric {
  const [values, units, n] = [[...byQuery.values()], unitsOf(frame, byQuery.keys()), byQuery.size];
  if (n === 0) return UNKNOWN;
  const [parts, wholes] = [values.map(sum), values.map(({ length }) => length)];
  return amountOf(units ? weightedInterval(parts, units, { wholes }) : clusteredMean(parts, wholes, seed), n);
}

/** Over the searches that succeeded. A failed call has no latency; it counts against the score instead. */
export function latencyMetrics(trials: readonly TrialSummary[], seed: number, frame?: Frame): Record<string, Metric> {
  const times = valuesByQuery(trials, ({ facts }) => facts.latenciesMs);
  return {
    latency_mean_ms: meanMetric(times, seed, frame),
    latency_p50_ms: quantileMetric(times, 0.5, frame),
    latency_p95_ms: quantileMetric(times, 0.95, frame),
  };
}

export function latencyByRegion(data: RunData): CoreReport['regions'] {
  const { run, providers, trials } = data;
  return run.design.regions.filter(Boolean).map((region) => ({
    region,
    providers: providers.map(({ name, band }) => {
      const own = trials.filter((trial) => trial.region === region && trial.provider === name);
      return { name, band, trials: stateCounts(own), metrics: latencyMetrics(own, run.design.seed, frameOf(data)) };
    }),
  }));
}

/** A figure that is divided by the headline, with the interval that the headline's own gives it. */
function overHeadline(value: number | null, headline: Metric, n: number): Metric {
  if (value === null || !Number.isFinite(value) || !headline.value) return exact(value, n);
  const scaled = (bound: number | null): number | null => (bound ? (value * (headline.value ?? 0)) / bound : null);
  return { value, low: scaled(headline.high), high: scaled(headline.low), n };
}

// With no price and no bill, calls that all failed were not shown to be free.
const isPriced = ({ price }: ProviderRecord, trials: readonly TrialSummary[]): boolean =>
  price !== null || trials.some(({ facts }) => facts.spend.searchUsd !== 0);

const fetchUsdOf = ({ facts: { spend } }: TrialSummary): number | null =>
  spend.fetchUsd === undefined ? 0 : spend.fetchUsd;
const canFetch = (trials: readonly TrialSummary[]): boolean =>
  trials.some(({ facts }) => facts.spend.fetchUsd !== undefined);

/** The trials that were made, if the cost of every one is known. */
export function pricedTasks(record: ProviderRecord, trials: readonly TrialSummary[]): TrialSummary[] | null {
  const made = trials.filter(isMade);
  return isPriced(record, trials) && made.every((trial) => taskUsd(trial) !== null) ? made : null;
}

/** What one task costs, in all and in its parts. */
export function taskCostMetrics(
  record: ProviderRecord,
  trials: readonly TrialSummary[],
  seed: number,
  frame?: Frame,
): Record<string, Metric> {
  const made = trials.filter(isMade);
  const perTask = (usd: (trial: TrialSummary) => number | null, known = true): Metric => {
    const byQuery = valuesByQuery(made, (trial) => [usd(trial) ?? Number.NaN]);
    const [all, n] = [[...byQuery.values()].flat(), byQuery.size];
    const [value = Number.NaN] = all;
    if (!known || n === 0 || all.some(Number.isNaN)) return exact(null, n);
    return all.every((each) => each === value)
      ? { value, low: value, high: value, n }
      : meanMetric(byQuery, seed, frame);
  };
  const priced = isPriced(record, trials);
  return {
    cost_per_task_usd: perTask(taskUsd, priced),
    search_per_task_usd: perTask(({ facts }) => facts.spend.searchUsd, priced),
    ...(canFetch(trials) && { fetch_per_task_usd: perTask(fetchUsdOf) }),
    model_per_task_usd: perTask(({ facts }) => facts.spend.answerUsd),
  };
}

/** What the scored trials cost over how many succeeded. One that is ungraded or scored apart adds to neither. */
function perSuccess(counted: readonly TrialSummary[], frame: Frame | undefined): number | null {
  let [usd, successes] = [0, 0];
  for (const trial of counted) {
    if (trial.score === null) continue;
    const weight = frame?.get(trial.queryId)?.weight ?? 1;
    usd += weight * (taskUsd(trial) ?? Number.NaN);
    successes += weight * trial.score;
  }
  return usd / successes;
}

/** The totals are what was spent on all of a provider's trials. `counted` are those of them that make the headline. */
export function costMetrics(
  record: ProviderRecord,
  trials: readonly TrialSummary[],
  headline: Metric | null,
  counted = trials,
  frame?: Frame,
): Record<string, Metric> {
  const spends = trials.map(({ facts }) => facts.spend);
  const { price } = record;
  const n = new Set(trials.filter(isMade).map(({ queryId }) => queryId)).size;
  const search = isPriced(record, trials) ? sumKnown(spends.map(({ searchUsd }) => searchUsd)) : null;
  const answer = sumKnown(spends.map(({ answerUsd }) => answerUsd));
  const fetch = sumKnown(trials.map(fetchUsdOf));
  const total = sumKnown([search, fetch, answer]);
  const listPer1k = price?.usdPer1k ?? null;
  const credits = spends.flatMap((spend) => spend.credits ?? []);
  return {
    list_usd_per_1k: exact(listPer1k, n),
    search_cost_usd: exact(search, n),
    search_list_cost_usd: exact(price && sumKnown(spends.map(({ searchListUsd }) => searchListUsd)), n),
    ...(credits.length > 0 && { search_credits: exact(sum(credits), n) }),
    ...(canFetch(trials) && { fetch_cost_usd: exact(fetch, n) }),
    ...(answer !== 0 && { answer_cost_usd: exact(answer, n) }),
    total_cost_usd: exact(total, n),
    ...(headline && {
      cost_per_success_usd: overHeadline(search === null ? null : perSuccess(counted, frame), headline, n),
      search_usd_per_1k_correct: overHeadline(
        listPer1k === null || !headline.value ? null : listPer1k / headline.value,
        headline,
        headline.n,
      ),
    }),
  };
}
