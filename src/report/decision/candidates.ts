import { groupBy } from '../../core/collections.js';
import type { ProviderRecord, Scoring } from '../../core/run.js';
import type { TrialSummary } from '../../core/trial.js';
import { rangeOf, taskUsd } from '../../core/trial.js';
import { count, grouped } from '../../core/words.js';
import { weightedMean } from '../../stats/clusters.js';
import { mean } from '../../stats/describe.js';
import type { Column } from '../../stats/gap.js';
import type { Rectified } from '../../stats/ppi.js';
import { isRelative } from '../catalog.js';
import { type Frame, unitsOf } from '../frame.js';
import { pricedTasks } from '../spend.js';
import type { Pair } from '../types.js';
import { type Attempts, isLockedOut, waitMetrics } from '../waits.js';
import type { Candidate, Contest } from './contest.js';
import { chanceOf, readsHitsByRules, waryOf } from './wary.js';

/** A provider that finished less than this share of what the furthest one did has too many trials pending. */
const KEPT_PACE = 0.9;

/** A run's trials, or those of its first queries. */
export interface Evidence {
  scoring: Pick<Scoring, 'providers' | 'stops' | 'headline' | 'method'>;
  /** In the run's order. */
  queryIds: readonly string[];
  /** By provider. */
  trials: Map<string, TrialSummary[]>;
  /** Those of them that make the headline. */
  headline: Map<string, TrialSummary[]>;
  attempts: Attempts;
  hardPairs: Pair[];
  anytime: boolean;
  frame?: Frame;
  /** By provider: its scores as people's labels correct them. */
  corrected?: Map<string, Rectified>;
}

/** Each query's mean of a value, over the trials that have one. */
function columnOf(
  queryIds: readonly string[],
  trials: TrialSummary[],
  value: (trial: TrialSummary) => number | null,
): Column {
  const byQuery = groupBy(trials, ({ queryId }) => queryId);
  return queryIds.map((id) => mean(byQuery.get(id)?.flatMap((trial) => value(trial) ?? []) ?? []));
}

function candidateOf(record: ProviderRecord, evidence: Evidence): Candidate {
  const { name } = record;
  const { queryIds, attempts, frame } = evidence;
  const [trials, counted] = [evidence.trials.get(name) ?? [], evidence.headline.get(name) ?? []];
  const costs = pricedTasks(record, trials);
  const served = costs?.filter(({ facts }) => !facts.failure) ?? [];
  const [prices, servedIds] = [served.map((trial) => taskUsd(trial) ?? 0), served.map(({ queryId }) => queryId)];
  const ungradedAs = (side: 0 | 1): Column => columnOf(queryIds, counted, (trial) => rangeOf(trial)?.[side] ?? null);
  const { wait_p50_ms: p50, wait_p95_ms: p95 } = waitMetrics(trials, attempts, frame);
  const corrected = evidence.corrected?.get(name);
  return {
    name,
    scores: columnOf(queryIds, counted, ({ score }) => score),
    opposed: isRelative(evidence.scoring.headline),
    units: unitsOf(frame, queryIds),
    costs: costs && columnOf(queryIds, costs, taskUsd),
    price: served.length > 0 ? weightedMean(prices, unitsOf(frame, servedIds)) : null,
    p50,
    p95,
    stop: evidence.scoring.stops.find(({ provider }) => provider === name),
    ungraded: counted.some(({ state, facts }) => state === 'ungraded' || facts.range)
      ? { wrong: ungradedAs(0), right: ungradedAs(1) }
      : undefined,
    corrected: corrected && {
      scores: queryIds.map((id) => corrected.byQuery.get(id) ?? Number.NaN),
      doubt: corrected.doubt,
    },
  };
}

/** Why each provider of a band can never be its pick, if anything says so. */
function faultsOf(records: ProviderRecord[], { trials, attempts }: Evidence): (string | undefined)[] {
  const rows = records.map(({ name }) => {
    const due = (trials.get(name) ?? []).filter(({ state }) => state !== 'skipped');
    const made = due.filter(({ state }) => state !== 'pending');
    const failed = made.length > 0 && made.every(({ facts }) => facts.failure);
    const fault = isLockedOut(due, attempts)
      ? 'was refused for its key or its credit'
      : failed
        ? `failed in all of its ${count(made.length, 'trial')}`
        : undefined;
    return { fault, made: made.length, due: due.length };
  });
  // One that fails at once is soon done, so it must not set the pace.
  const furthest = Math.max(0, ...rows.map(({ fault, made, due }) => (fault ? 0 : made / Math.max(1, due))));
  return rows.map(
    ({ fault, made, due }) =>
      fault ??
      (made < KEPT_PACE * furthest * due
        ? `finished only ${grouped(made)} of ${count(due, 'trial')}, and the rest are pending`
        : undefined),
  );
}

/** A query that is ungraded for all of them flatters none. */
function withWary(candidates: Candidate[], { queryIds, headline, scoring }: Evidence): Candidate[] {
  const graded = new Set(queryIds.filter((_, at) => candidates.some(({ scores }) => !Number.isNaN(scores[at]))));
  const isGap = ({ state, queryId }: TrialSummary): boolean => state === 'ungraded' && graded.has(queryId);
  return candidates.map((candidate) => {
    const trials = headline.get(candidate.name) ?? [];
    const failed = trials.some(isGap) ? columnOf(queryIds, trials, (it) => (isGap(it) ? 0 : it.score)) : undefined;
    const chances = readsHitsByRules(scoring) ? columnOf(queryIds, trials, chanceOf) : undefined;
    return { ...candidate, wary: waryOf(candidate, failed, chances) };
  });
}

/** By band. Baselines take no part. */
export function contestsOf(evidence: Evidence): Map<string, Contest> {
  const hardWins = evidence.hardPairs.flatMap(({ a, b, winner }) =>
    winner ? { winner, loser: winner === a ? b : a } : [],
  );
  const records = evidence.scoring.providers.filter(({ baseline }) => !baseline);
  return new Map(
    [...groupBy(records, ({ band }) => band)].map(([band, own]) => {
      const faults = faultsOf(own, evidence);
      const candidates = own.map((record, at) => ({ ...candidateOf(record, evidence), unfit: faults[at] }));
      return [band, { candidates: withWary(candidates, evidence), hardWins, anytime: evidence.anytime }];
    }),
  );
}
