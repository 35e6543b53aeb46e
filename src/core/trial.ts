import { groupBy, sumKnown } from './collections.js';
import type { Scope } from './exchange.js';
import type { FactsOf, FieldsOf } from './facts.js';
import type { constantFacts, sharedDetail, sharedFacts } from './shared-facts.js';

export const TRIAL_STATES = ['answered', 'empty', 'error', 'ungraded', 'pending', 'skipped'] as const;
export type TrialState = (typeof TRIAL_STATES)[number];

/** One query × one provider × one repeat, from one region. */
export type TrialKey = Scope;

export function keyOf({ queryId, provider, repeat, region }: TrialKey): string {
  return `${queryId}\n${provider}\n${repeat}\n${region}`;
}

/** The small part of a trial, which reports load for all trials at once. Each feature adds its own facts. */
export interface TrialFacts extends Required<FactsOf<typeof constantFacts>>, FactsOf<typeof sharedFacts> {}

/** The large part of a trial, read one query at a time. */
export interface TrialDetail extends FieldsOf<typeof sharedDetail> {}

export type Measure = TrialFacts['measures'][string];
export type Spend = TrialFacts['spend'];
export type Judged = NonNullable<TrialFacts['judged']>[number];

/** All that is charged to a trial's provider. */
export function taskUsd({ facts }: Pick<TrialSummary, 'facts'>): number | null {
  const { searchUsd, fetchUsd = 0, answerUsd } = facts.spend;
  return sumKnown([searchUsd, fetchUsd, answerUsd]);
}

export interface TrialSummary extends TrialKey {
  state: TrialState;
  /** From 0 to 1 on the headline; null when the trial is left out of it. */
  score: number | null;
  facts: TrialFacts;
}

export interface Trial extends TrialSummary {
  detail: TrialDetail;
}

export const isMade = ({ state }: TrialSummary): boolean => state !== 'pending' && state !== 'skipped';

export const perProvider = <T extends { provider: string }>(items: Iterable<T>): Map<string, T[]> =>
  groupBy(items, ({ provider }) => provider);

/** A trial for which nothing was done. */
export function blankTrial(key: TrialKey, state: 'pending' | 'skipped'): Trial {
  const spend = { searchUsd: 0, searchListUsd: 0, answerUsd: 0 };
  const { queryId, provider, repeat, region } = key;
  return {
    queryId,
    provider,
    repeat,
    region,
    state,
    score: null,
    facts: { measures: {}, latenciesMs: [], spend },
    detail: { hits: [] },
  };
}

/** How a trial did on the headline, or why our side could not say. */
export type Outcome = { score: number; range?: [low: number, high: number] } | { ungraded: string };

/** The trial in the one state that follows from its outcome. `found` is whether the provider gave anything. */
export function withOutcome<T extends TrialSummary>(trial: T, outcome: Outcome, found: boolean): T {
  const { ungraded: _, range: __, ...facts } = trial.facts;
  if ('ungraded' in outcome)
    return { ...trial, state: 'ungraded', score: null, facts: { ...facts, ungraded: outcome.ungraded } };
  if (facts.failure) return { ...trial, state: 'error', score: 0, facts };
  const { score, range } = outcome;
  return { ...trial, state: found ? 'answered' : 'empty', score, facts: range ? { ...facts, range } : facts };
}

/** A trial's score with all that is ungraded in it counted as wrong, and as right. Null if it was not made. */
export function rangeOf({ state, score, facts }: TrialSummary): readonly [low: number, high: number] | null {
  if (state === 'ungraded') return [0, Number(!facts.failure)];
  return score === null ? null : (facts.range ?? [score, score]);
}
