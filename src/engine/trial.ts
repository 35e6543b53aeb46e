import { sumKnown } from '../core/collections.js';
import { type Cost, type Purpose, paidUsd } from '../core/exchange.js';
import type { Query } from '../core/query.js';
import {
  blankTrial,
  type Measure,
  type Trial,
  type TrialDetail,
  type TrialFacts,
  type TrialKey,
} from '../core/trial.js';
import type { Answered, Call } from './ledger.js';
import type { RunProvider } from './providers.js';
import type { Session } from './session.js';

/** How a trial did on the headline, or why our side could not say. */
export type Outcome = { score: number } | { ungraded: string };

/** One trial while its stages work on it. They add what they find to `facts` and `detail`. */
export class OpenTrial {
  readonly facts: TrialFacts;
  readonly detail: TrialDetail;

  constructor(
    readonly session: Session,
    readonly key: TrialKey,
    readonly query: Query,
    readonly provider: RunProvider,
  ) {
    ({ facts: this.facts, detail: this.detail } = blankTrial(key, 'pending'));
  }

  /** Makes a call for this trial, or replays it, and charges it to the trial. */
  async call<T>(call: Call<T>): Promise<Answered<T>> {
    const answered = await this.session.ledger.call(this.key, call);
    if (answered.reading.cost) this.#charge(call.purpose, answered.reading.cost);
    if (answered.retried && call.purpose === 'search') this.facts.retried = true;
    return answered;
  }

  measure(metric: string, value: Measure | boolean): void {
    this.facts.measures[metric] = typeof value === 'boolean' ? Number(value) : value;
  }

  /** The trial in its one state. With no outcome it is pending. */
  close(outcome?: Outcome): Trial {
    const { queryId, provider, repeat, region } = this.key;
    const { facts, detail } = this;
    const trial: Trial = { queryId, provider, repeat, region, state: 'pending', score: null, facts, detail };
    if (!outcome) return trial;
    if ('ungraded' in outcome) return { ...trial, state: 'ungraded', facts: { ...facts, ungraded: outcome.ungraded } };
    return { ...trial, state: gradedState(trial), score: facts.failure ? 0 : outcome.score };
  }

  #charge(purpose: Purpose, cost: Cost): void {
    const { spend } = this.facts;
    if (purpose === 'answer') spend.answerUsd = sumKnown([spend.answerUsd, paidUsd(cost)]);
    if (purpose !== 'search') return;
    spend.searchUsd = sumKnown([spend.searchUsd, paidUsd(cost)]);
    spend.searchListUsd = sumKnown([spend.searchListUsd, cost.listUsd]);
    if (cost.billedUsd !== undefined) spend.billed = true;
    if (cost.credits !== undefined) spend.credits = (spend.credits ?? 0) + cost.credits;
  }
}

/** The state of a trial that has a score. */
export function gradedState({ facts, detail }: Pick<Trial, 'facts' | 'detail'>): 'error' | 'empty' | 'answered' {
  return facts.failure ? 'error' : detail.hits.length === 0 ? 'empty' : 'answered';
}
