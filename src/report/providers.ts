import { byText, groupBy } from '../core/collections.js';
import { perProvider, type TrialState, type TrialSummary } from '../core/trial.js';
import { pricePageOf } from '../providers/price-pages.js';
import { correctedShare } from '../stats/ppi.js';
import type { CallTotals } from '../store/exchanges.js';
import { boundMetrics } from './bounds.js';
import { isRelative } from './catalog.js';
import type { RunData } from './data.js';
import { frameOf, sampleOf, unitsOf } from './frame.js';
import { stateCounts, UNKNOWN } from './metrics.js';
import { headlineMetrics } from './slices.js';
import { costMetrics, latencyMetrics, taskCostMetrics } from './spend.js';
import type { ProviderReport } from './types.js';
import { retriedCalls, waitMetrics } from './waits.js';

function failuresOf(trials: TrialSummary[]): ProviderReport['failures'] {
  const failures = trials.flatMap(({ facts }) => facts.failure ?? []);
  return [...groupBy(failures, ({ kind }) => kind)]
    .map(([kind, own]) => ({ kind, trials: own.length, example: own[0]?.message ?? '' }))
    .sort((a, b) => b.trials - a.trials || byText(a.kind, b.kind));
}

/** The state under which a trial is counted. A call that failed is an error also where there was no answer to find. */
export function countedState({ queries }: RunData, { state, facts, queryId }: TrialSummary): TrialState {
  return state === 'ungraded' && facts.failure && queries.get(queryId)?.unanswerable ? 'error' : state;
}

/** One row for each provider. Quality comes from the headline's trials; states, latency and cost from all. */
export function providerReports(
  data: RunData,
  ofHeadline: Map<string, TrialSummary[]>,
  totals: CallTotals[],
): ProviderReport[] {
  const { run, scoring, attempts } = data;
  const [{ seed }, { headline }] = [run.design, scoring];
  const [frame, bounds] = [frameOf(data), boundMetrics(data, ofHeadline)];
  // The unweighted figure still has its clusters.
  const even =
    sampleOf(data).weighted && new Map([...(frame ?? [])].map(([id, unit]) => [id, { ...unit, weight: 1, ahead: 1 }]));
  const all = perProvider(data.trials);
  return data.providers.map((record) => {
    const { name, band, use, mode, endpoint, configuration, price, caveats, baseline = false } = record;
    const trials = all.get(name) ?? [];
    const counted = ofHeadline.get(name) ?? [];
    const quality = headlineMetrics(data, counted);
    const corrected = data.corrected?.get(name);
    const successes = isRelative(headline) ? null : (quality[headline] ?? UNKNOWN);
    return {
      name,
      band,
      trials: stateCounts(trials.map((trial) => ({ ...trial, state: countedState(data, trial) }))),
      metrics: {
        ...quality,
        ...(even && { [`${headline}_unweighted`]: headlineMetrics(data, counted, even)[headline] ?? UNKNOWN }),
        ...bounds.get(name),
        ...(corrected && {
          [`${headline}_corrected`]: {
            ...correctedShare(corrected, unitsOf(frame, corrected.byQuery.keys())),
            n: corrected.labels,
          },
        }),
        ...latencyMetrics(trials, seed, frame),
        ...waitMetrics(trials, attempts, frame),
        ...taskCostMetrics(record, trials, seed, frame),
        ...costMetrics(record, trials, successes, counted, frame),
      },
      use,
      mode,
      endpoint,
      configuration,
      price: price && {
        usd_per_1k: price.usdPer1k,
        source: price.source,
        date: price.date ?? null,
        url: pricePageOf(record),
      },
      caveats,
      baseline,
      throttled: totals.find(({ provider, purpose }) => provider === name && purpose === 'search')?.throttled ?? 0,
      retried: trials.filter(({ facts }) => facts.retried).length,
      retried_calls: retriedCalls(trials, attempts),
      failures: failuresOf(trials),
    };
  });
}
