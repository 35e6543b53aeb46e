import type { Decision } from '../config/decision.js';
import { frozenSettings } from '../config/design.js';
import { sumKnown } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { suggest } from '../core/suggest.js';
import { gapWarnings } from './bounds.js';
import type { RunData } from './data.js';
import { bandsOf, decided, type Measured } from './decision/bands.js';
import { sampleOf, sampleWarnings } from './frame.js';
import { pairsOn } from './pairs.js';
import { providerReports } from './providers.js';
import { countedTrials, headlineTrials } from './scores.js';
import { figuresOn, sliceBy } from './slices.js';
import { latencyByRegion } from './spend.js';
import { stoppedEarly } from './stopping.js';
import type { CoreReport, Method } from './types.js';
import { unstoredCost } from './unstored.js';
import { warningsOf } from './warnings.js';

function methodOf({ run: { design }, scoring, set, queries }: RunData): Method {
  const { protocol: _, stop_when_decided: __, ...frozen } = frozenSettings(design);
  return {
    query_set: {
      source: set.source,
      version: set.version,
      first_seen: set.firstSeen,
      rows: set.queries.length,
      asked: queries.size,
      left_out: design.leftOut,
    },
    region: design.regions.join(', ') || design.region,
    ...frozen,
    settings: { ...design.stages, ...scoring.method },
    versions: scoring.versions,
  };
}

function sliceFields({ queries }: RunData, extra: string[]): string[] {
  const known = extra.length > 0 ? [...new Set([...queries.values()].flatMap(Object.keys))] : [];
  const unknown = extra.find((field) => !known.includes(field));
  if (unknown !== undefined)
    throw new InputError(`Cannot slice by "${unknown}": no query has that field. ${suggest(unknown, known)}`);
  return [...new Set(['type', 'hard', ...extra])];
}

/** Works out the figures and comparisons that follow from a run's trials, and gives the report under any `decision`. */
export async function measure(data: RunData, slices: string[] = []): Promise<(decision: Decision) => CoreReport> {
  const { store, run, scoring, queries } = data;
  const { headline } = scoring;
  const totals = await store.exchanges.totals(run.id);
  const unstored = await unstoredCost(data);
  const trials = headlineTrials(data);

  const providers = providerReports(data, trials, totals);
  const pairs = pairsOn(data, trials, headline);
  const hardPairs = pairsOn(data, trials, headline, ({ queryId }) => queries.get(queryId)?.hard === true);
  const unanswerable = new Set([...queries.values()].filter((query) => query.unanswerable).map(({ id }) => id));
  const sample = sampleOf(data);
  const measured: Measured = {
    format_version: 1,
    run: {
      id: run.id,
      series: scoring.series,
      protocol: run.design.protocol,
      headline,
      complete: data.trials.every(({ state }) => state !== 'pending'),
      created_at: run.createdAt,
      scoring: scoring.number,
      scored_at: scoring.createdAt,
    },
    sample,
    providers,
    pairs,
    hard_pairs: hardPairs,
    slices: sliceFields(data, slices).flatMap((field) => sliceBy(data, trials, field)),
    unanswerable:
      unanswerable.size > 0
        ? { queries: unanswerable.size, providers: figuresOn(data, countedTrials(data), unanswerable) }
        : null,
    judging_cost_usd: sumKnown(totals.filter(({ purpose }) => purpose === 'judge').map(({ usd }) => usd)),
    ...(unstored.usd !== undefined && { unstored_cost_usd: unstored.usd }),
    early_stopping: stoppedEarly(data),
    regions: latencyByRegion(data),
    method: methodOf(data),
    warnings: [
      ...(await warningsOf(data, providers)),
      ...gapWarnings(data, providers, trials),
      ...sampleWarnings(sample),
      ...unstored.warnings,
    ],
  };
  const bands = bandsOf(data, measured, trials);
  return (decision) => decided(measured, bands, decision);
}
