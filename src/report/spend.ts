import { groupBy, sumKnown } from '../core/collections.js';
import type { ProviderRecord } from '../core/run.js';
import { type TrialSummary, taskUsd } from '../core/trial.js';
import { sum } from '../stats/describe.js';
import { clusteredMean, quantileInterval } from '../stats/intervals.js';
import type { RunData } from './data.js';
import { exact, stateCounts, UNKNOWN } from './metrics.js';
import type { CoreReport, Metric } from './types.js';

/** Over the searches that succeeded. A failed call has no latency; it counts against the score instead. */
export function latencyMetrics(trials: readonly TrialSummary[], seed: number): Record<string, Metric> {
  const timed = trials.filter(({ facts }) => facts.latenciesMs.length > 0);
  const perQuery = [...groupBy(timed, ({ queryId }) => queryId).values()].map((own) =>
    own.flatMap(({ facts }) => facts.latenciesMs),
  );
  const n = perQuery.length;
  if (n === 0) return { latency_mean_ms: UNKNOWN, latency_p50_ms: UNKNOWN, latency_p95_ms: UNKNOWN };
  const all = perQuery.flat();
  const mean = clusteredMean(
    perQuery.map(sum),
    perQuery.map(({ length }) => length),
    seed,
  );
  return {
    latency_mean_ms: n < 2 ? exact(mean.value, n) : { ...mean, low: Math.max(0, mean.low), n },
    latency_p50_ms: { ...quantileInterval(all, 0.5, n), n },
    latency_p95_ms: { ...quantileInterval(all, 0.95, n), n },
  };
}

export function latencyByRegion({ run: { design }, providers, trials }: RunData): CoreReport['regions'] {
  return design.regions.filter(Boolean).map((region) => ({
    region,
    providers: providers.map(({ name, band }) => {
      const own = trials.filter((trial) => trial.region === region && trial.provider === name);
      return { name, band, trials: stateCounts(own), metrics: latencyMetrics(own, design.seed) };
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

export const isMade = ({ state }: TrialSummary): boolean => state !== 'pending' && state !== 'skipped';

const fetchUsdOf = ({
  facts: {
    spend: { fetchUsd = 0 },
  },
}: TrialSummary): number | null => fetchUsd;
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
): Record<string, Metric> {
  const queries = [...groupBy(trials.filter(isMade), ({ queryId }) => queryId).values()];
  const n = queries.length;
  const perTask = (usd: (trial: TrialSummary) => number | null, known = true): Metric => {
    const parts = queries.map((own) => sumKnown(own.map(usd))).filter((part) => part !== null);
    if (!known || n === 0 || parts.length < n) return exact(null, n);
    const wholes = queries.map(({ length }) => length);
    const value = sum(parts) / sum(wholes);
    if (parts.every((part) => part === parts[0])) return { value, low: value, high: value, n };
    const { low, high } = clusteredMean(parts, wholes, seed);
    return { value, low: Math.max(0, low), high, n };
  };
  const priced = isPriced(record, trials);
  return {
    cost_per_task_usd: perTask(taskUsd, priced),
    search_per_task_usd: perTask(({ facts }) => facts.spend.searchUsd, priced),
    ...(canFetch(trials) && { fetch_per_task_usd: perTask(fetchUsdOf) }),
    model_per_task_usd: perTask(({ facts }) => facts.spend.answerUsd),
  };
}

/** Totals over all of a provider's trials, whichever of them the headline counts. */
export function costMetrics(
  record: ProviderRecord,
  trials: readonly TrialSummary[],
  headline: Metric,
  scoredApart: (queryId: string) => boolean = () => false,
): Record<string, Metric> {
  const spends = trials.map(({ facts }) => facts.spend);
  const { price } = record;
  const n = new Set(trials.filter(isMade).map(({ queryId }) => queryId)).size;
  const search = isPriced(record, trials) ? sumKnown(spends.map(({ searchUsd }) => searchUsd)) : null;
  const answer = sumKnown(spends.map(({ answerUsd }) => answerUsd));
  const fetch = sumKnown(trials.map(fetchUsdOf));
  const total = sumKnown([search, fetch, answer]);
  const successes = sum(trials.map(({ queryId, score }) => (scoredApart(queryId) ? 0 : (score ?? 0))));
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
    cost_per_success_usd: overHeadline(total === null ? null : total / successes, headline, n),
    search_usd_per_1k_correct: overHeadline(
      listPer1k === null || !headline.value ? null : listPer1k / headline.value,
      headline,
      headline.n,
    ),
  };
}
