import { type Decision, unknownCurrent } from '../../config/decision.js';
import { sumKnown } from '../../core/collections.js';
import { perProvider, type TrialSummary } from '../../core/trial.js';
import { sum } from '../../stats/describe.js';
import { isRelative } from '../catalog.js';
import type { RunData } from '../data.js';
import { comparedIn, finalsOf, withWinner } from '../finals.js';
import { frameOf } from '../frame.js';
import { madeBy } from '../metrics.js';
import type { CoreReport, ProviderReport } from '../types.js';
import { contestsOf } from './candidates.js';
import { costsUnder } from './costs.js';
import type { Setting } from './types.js';
import { type Band, verdictOn } from './verdict.js';

/** The part of a report that the reader's settings do not change. */
export type Measured = Omit<CoreReport, 'decision' | 'verdicts'>;

function settingOf(data: RunData, { providers, judging_cost_usd: judging }: Measured): Setting {
  const [{ run, queries, scoring }, finals] = [data, finalsOf(data)];

  const judgingPerTrial = judging && judging / Math.max(1, sum(providers.map(madeBy)));
  const perQuery = ({ metrics }: ProviderReport): number | null => {
    const usd = sumKnown([metrics.cost_per_task_usd?.value ?? null, judgingPerTrial]);
    return usd && usd * run.design.repeats * run.design.regions.length;
  };
  return {
    runId: run.id,
    headline: scoring.headline,
    race: finals && { winner: finals.winner, queries: finals.from },
    queries: run.design.queryIds.slice(finals?.from).map((id) => queries.get(id) ?? { id, query: '' }),
    unasked: run.design.leftOut.sampled,
    usdPerQuery: new Map(providers.map((provider) => [provider.name, perQuery(provider)])),
  };
}

export function bandsOf(data: RunData, measured: Measured, headline: Map<string, TrialSummary[]>): Band[] {
  const { providers, pairs, hard_pairs: hardPairs } = measured;
  const { stopWhenDecided, tuning, queryIds } = data.run.design;
  // After a race, the verdict rests on the queries that it never saw.
  const from = finalsOf(data)?.from ?? 0;
  const stops = data.scoring.stops.flatMap((stop) =>
    stop.until ? [] : { ...stop, after: stop.after - from, through: stop.through - from },
  );
  const contests = contestsOf({
    scoring: { ...data.scoring, providers: comparedIn(data), stops },
    // Stops count places in the run's order, so rows that left the scores keep theirs.
    queryIds: queryIds.slice(from),
    trials: perProvider(data.trials),
    headline,
    attempts: data.attempts,
    hardPairs,
    anytime: stopWhenDecided || (tuning !== undefined && from === 0),
    frame: frameOf(data),
    corrected: data.corrected,
  });
  const setting = settingOf(data, measured);
  // A judge that cannot compare makes every pair a tie, which would pass for proof that they are equal.
  const blind = isRelative(setting.headline) && measured.warnings.some(({ code }) => code === 'canary_failed');
  const distrust = blind ? 'The judge failed its canaries, so change it and run "searchproof rescore".' : undefined;
  return [...contests].map(([band, contest]) => ({ band, contest, setting, providers, pairs, distrust }));
}

/** A lost comparison is no failed task, so it has no price. */
export function decisionOn(headline: string, decision: Decision): Decision {
  return isRelative(headline) && decision.wrong_answer_usd ? { ...decision, wrong_answer_usd: undefined } : decision;
}

/** The report under the reader's settings. It leaves `measured` as it is, and is quick enough to follow typing. */
export function decided(measured: Measured, bands: Band[], given: Decision): CoreReport {
  const { headline } = measured.run;
  const decision = decisionOn(headline, given);
  const verdicts = bands.map((band) => {
    const [verdict, { race, queries }] = [verdictOn(band, decision), band.setting];
    return race ? withWinner(verdict, race.winner, queries.length, band.pairs) : verdict;
  });
  const providers = measured.providers.map((provider) => {
    const corrected = verdicts.some((verdict) => verdict.band === provider.band && verdict.corrected);
    const score =
      corrected && provider.metrics[`${headline}_corrected`]?.value != null ? `${headline}_corrected` : headline;
    return { ...provider, metrics: { ...provider.metrics, ...costsUnder(decision, provider.metrics, score) } };
  });
  const unknown = unknownCurrent(decision, providers);
  const warnings = [...measured.warnings, ...(unknown ? [{ code: 'unknown_current', message: unknown }] : [])];
  if (decision !== given) {
    const message = `wrong_answer_usd is not used: ${headline} does not tell how many tasks failed.`;
    warnings.push({ code: 'no_failures_to_price', message });
  }
  const { format_version, run, ...evidence } = measured;
  return { format_version, run, decision, verdicts, ...evidence, providers, warnings };
}
