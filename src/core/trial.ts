import type { AnswerDetail, AnswerFacts } from '../features/answers/facts.js';
import type { CardDetail, CardFacts } from '../features/cards/facts.js';
import type { GradeDetail, GradeFacts } from '../features/grades/facts.js';
import type { Failure, Scope } from './exchange.js';
import type { Hit } from './hit.js';
import type { ResearchDetail, ResearchFacts } from './research.js';

export const TRIAL_STATES = ['answered', 'empty', 'error', 'ungraded', 'pending', 'skipped'] as const;
export type TrialState = (typeof TRIAL_STATES)[number];

/** One query × one provider × one repeat, from one region. */
export type TrialKey = Scope;

export function keyOf({ queryId, provider, repeat, region }: TrialKey): string {
  return `${queryId}\n${provider}\n${repeat}\n${region}`;
}

/** A trial's value for one metric. A pair is a count and its base, to be pooled over queries. */
export type Measure = number | [part: number, whole: number];

/** What a trial spent. `null` is unknown. */
export interface Spend {
  /** Billed where the reply says so, else at list price. */
  searchUsd: number | null;
  searchListUsd: number | null;
  answerUsd: number | null;
  /** A reply gave its own figure. */
  billed?: boolean;
  credits?: number;
}

/** One judged thing in a trial, with the machine's label as it stood before any person's. */
export interface Judged {
  /** Such as `answer` or `passage`. */
  kind: string;
  /** A hash of what a person would be shown. It is the same for every provider, judge and run. */
  subject: string;
  /** Null where no machine gave one. */
  label: string | null;
  /** Each judge's label, where there is a panel. */
  votes?: (string | null)[];
  /** It waits for a person, whatever the sample. */
  queued?: boolean;
}

/** The small part of a trial, which reports load for all trials at once. */
export interface TrialFacts extends AnswerFacts, GradeFacts, ResearchFacts, CardFacts {
  /** By metric name. A metric that is undefined for this trial is absent. */
  measures: Record<string, Measure>;
  /** Of each search that succeeded. */
  latenciesMs: number[];
  spend: Spend;
  /** The provider's failure, also where the trial is ungraded. */
  failure?: Failure;
  /** The things in it that a judge labelled or a person could. */
  judged?: Judged[];
  /** Why it is ungraded. */
  ungraded?: string;
  /** It ended in an error at first, and was asked again with `--retry-errors`. */
  retried?: boolean;
  /** Results that were malformed and left out. */
  droppedHits?: number;
  /** False while it waits for the steps that need all providers' trials of the query. */
  pooled?: boolean;
}

/** The large part of a trial, read one query at a time. */
export interface TrialDetail extends AnswerDetail, GradeDetail, ResearchDetail, CardDetail {
  hits: Hit[];
  answer?: string;
  /** From 1: the first hit that holds the answer. */
  answerRank?: number | null;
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
