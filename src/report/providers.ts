import { byText, groupBy } from '../core/collections.js';
import type { TrialSummary } from '../core/trial.js';
import { correctedShare } from '../stats/ppi.js';
import type { CallTotals } from '../store/exchanges.js';
import type { RunData } from './data.js';
import { measuredMetrics, stateCounts, UNKNOWN } from './metrics.js';
import { costMetrics, latencyMetrics, taskCostMetrics } from './spend.js';
import type { ProviderReport } from './types.js';
import { type Attempts, retriedCalls, waitMetrics } from './waits.js';

function failuresOf(trials: TrialSummary[]): ProviderReport['failures'] {
  return [
    ...groupBy(
      trials.flatMap(({ facts }) => facts.failure ?? []),
      ({ kind }) => kind,
    ),
  ]
    .map(([kind, own]) => ({ kind, trials: own.length, example: own[0]?.message ?? '' }))
    .sort((a, b) => b.trials - a.trials || byText(a.kind, b.kind));
}

/** One row for each provider. Quality comes from the `headline` trials; states, latency and cost from all. */
export function providerReports(
  data: RunData,
  headline: Map<string, TrialSummary[]>,
  totals: CallTotals[],
  attempts: Attempts,
): ProviderReport[] {
  const { seed } = data.run.design;
  const unanswerable = (queryId: string): boolean => data.queries.get(queryId)?.unanswerable === true;
  const all = groupBy(data.trials, ({ provider }) => provider);
  return data.providers.map((record) => {
    const { name, band, use, mode, endpoint, configuration, price, caveats, baseline = false } = record;
    const trials = all.get(name) ?? [];
    const quality = measuredMetrics(
      headline.get(name) ?? [],
      data.scoring.headline,
      seed,
      data.run.design.stopWhenDecided,
    );
    const corrected = data.corrected?.get(name);
    return {
      name,
      band,
      trials: stateCounts(trials),
      metrics: {
        ...quality,
        ...(corrected && {
          [`${data.scoring.headline}_corrected`]: { ...correctedShare(corrected), n: corrected.labels },
        }),
        ...latencyMetrics(trials, seed),
        ...waitMetrics(trials, attempts),
        ...taskCostMetrics(record, trials, seed),
        ...costMetrics(record, trials, quality[data.scoring.headline] ?? UNKNOWN, unanswerable),
      },
      use,
      mode,
      endpoint,
      configuration,
      price: price && { usd_per_1k: price.usdPer1k, source: price.source, date: price.date ?? null },
      caveats,
      baseline,
      throttled: totals.find(({ provider, purpose }) => provider === name && purpose === 'search')?.throttled ?? 0,
      retried: trials.filter(({ facts }) => facts.retried).length,
      retried_calls: retriedCalls(trials, attempts),
      failures: failuresOf(trials),
    };
  });
}
