import type { ProviderRecord } from '../../../core/run.js';
import { isMade, type TrialSummary } from '../../../core/trial.js';
import type { Frame } from '../../../report/frame.js';
import { measuredMetrics, UNKNOWN } from '../../../report/metrics.js';
import { meanOf, scoresOf } from '../../../report/scores.js';
import { costMetrics, latencyMetrics, taskCostMetrics } from '../../../report/spend.js';
import type { Metric } from '../../../report/types.js';

/** One provider's trials in one run, under the next run's query ids. */
export interface Side {
  record: ProviderRecord;
  trials: TrialSummary[];
  frame?: Frame;
  /** The wait's figures over some of them. */
  waits(trials: TrialSummary[]): Record<string, Metric>;
}

/** A figure in two runs. Null is unknown. */
export interface Change {
  base: number | null;
  next: number | null;
}

const valuesOf = (metrics: Record<string, Metric>): Record<string, number | null> =>
  Object.fromEntries(Object.entries(metrics).map(([name, { value }]) => [name, value]));

function operating({ record, trials, waits, frame }: Side, scored: boolean): Record<string, number | null> {
  const { latency_p50_ms = null, latency_p95_ms = null } = valuesOf(latencyMetrics(trials, 0, frame));
  const { cost_per_success_usd = null } = valuesOf(costMetrics(record, trials, UNKNOWN, trials, frame));
  const { cost_per_task_usd = null } = valuesOf(taskCostMetrics(record, trials, 0, frame));
  const failed = trials.map((trial) => ({ ...trial, score: Number(trial.facts.failure !== undefined) }));
  return {
    error_rate: trials.length > 0 ? meanOf(scoresOf(failed, frame)) : null,
    latency_p50_ms,
    latency_p95_ms,
    ...valuesOf(waits(trials)),
    cost_per_query_usd: cost_per_task_usd,
    ...(scored && { cost_per_success_usd }),
  };
}

/** Both sides on the queries where each has a trial that passes `keep`. */
function shared(base: Side, next: Side, keep: (trial: TrialSummary) => boolean): [Side, Side] {
  const within = (own: Side, other: Side): Side => {
    const ids = new Set(other.trials.filter(keep).map(({ queryId }) => queryId));
    return { ...own, trials: own.trials.filter((trial) => keep(trial) && ids.has(trial.queryId)) };
  };
  return [within(base, next), within(next, base)];
}

function paired(base: Record<string, number | null>, next: Record<string, number | null>): Record<string, Change> {
  const names = Object.keys(next).filter((name) => name in base);
  return Object.fromEntries(names.map((name) => [name, { base: base[name] ?? null, next: next[name] ?? null }]));
}

/** What a figure rests on: the queries that both runs `asked`, those of them that `failed`, or those that both `graded`. */
export const BASES = ['asked', 'failed', 'graded'] as const;
export type Basis = (typeof BASES)[number];

export function trialsBehind(basis: Basis, base: Side, next: Side): [Side, Side] {
  if (basis === 'graded') return shared(base, next, ({ score }) => score !== null);
  const [before, after] = shared(base, next, isMade);
  const failed = (side: Side): Side => ({ ...side, trials: side.trials.filter(({ facts }) => facts.failure) });
  return basis === 'asked' ? [before, after] : [failed(before), failed(after)];
}

export function queriesBehind(base: Side, next: Side): Record<Basis, Change> {
  const size = ({ trials }: Side): number => new Set(trials.map(({ queryId }) => queryId)).size;
  const counted = (basis: Basis): Change => {
    const [before, after] = trialsBehind(basis, base, next);
    return { base: size(before), next: size(after) };
  };
  return { asked: counted('asked'), failed: counted('failed'), graded: counted('graded') };
}

/** Errors, latency and cost, on the queries that both runs asked. Without `scored`, successes cannot be compared. */
export function operatingChanges(base: Side, next: Side, scored: boolean): Record<string, Change> {
  const [before, after] = trialsBehind('asked', base, next);
  return paired(operating(before, scored), operating(after, scored));
}

/** The measures that both runs have, on the queries that both graded. */
export function measureChanges(base: Side, next: Side, headline: string): Record<string, Change> {
  const [before, after] = trialsBehind('graded', base, next);
  const values = ({ trials, frame }: Side): Record<string, number | null> =>
    valuesOf(measuredMetrics(trials, headline, 0, false, frame));
  const { [headline]: _, ...others } = paired(values(before), values(after));
  return others;
}
