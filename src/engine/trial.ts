import type { Config } from '../config/config.js';
import { configOfRow } from '../config/row-config.js';
import { sumKnown } from '../core/collections.js';
import { type Cost, type Purpose, paidUsd } from '../core/exchange.js';
import type { Query } from '../core/query.js';
import { sourceOf } from '../core/run.js';
import {
  blankTrial,
  type Measure,
  type Outcome,
  type Spend,
  type Trial,
  type TrialDetail,
  type TrialFacts,
  type TrialKey,
  withOutcome,
} from '../core/trial.js';
import type { Answered, Call } from './ledger.js';
import type { RunProvider } from './providers.js';
import type { Session } from './session.js';

/** What a stage found out about a trial. */
export interface Findings {
  facts?: Partial<TrialFacts>;
  detail?: Partial<TrialDetail>;
  /** By metric name. One that is undefined is not measured. */
  measures?: Record<string, Measure | boolean | undefined>;
  /** What was spent outside the ledger, in place of what the ledger saw. */
  spend?: Partial<Spend>;
  /** The trial is stored at once, since these cannot be had again from the ledger. */
  keep?: boolean;
}

/** A trial as its stages see it: what earlier ones found, and a way to make calls. They return what they find. */
export type StageTrial = Pick<
  OpenTrial,
  'session' | 'config' | 'key' | 'query' | 'provider' | 'call' | 'owesUnknown'
> & {
  readonly facts: Readonly<TrialFacts>;
  readonly detail: Readonly<TrialDetail>;
};

/** One trial while its protocol works on it. */
export class OpenTrial {
  readonly facts: TrialFacts;
  readonly detail: TrialDetail;
  /** The run's settings, under those of the trial's row. */
  readonly config: Config;

  constructor(
    readonly session: Session,
    readonly key: TrialKey,
    readonly query: Query,
    readonly provider: RunProvider,
  ) {
    ({ facts: this.facts, detail: this.detail } = blankTrial(key, 'pending'));
    this.config = configOfRow(session.config, provider);
  }

  /** Makes a call for this trial, or replays it, and charges it to the trial. */
  async call<T>(call: Call<T>): Promise<Answered<T>> {
    const provider = call.step === 'search' ? sourceOf(this.config.tuning, this.key.provider) : this.key.provider;
    const answered = await this.session.ledger.call({ ...this.key, provider }, call);
    if (answered.reading.cost) this.#charge(call.purpose, answered.reading.cost);
    if (answered.retried && ['search', 'fetch'].includes(call.purpose)) this.facts.retried = true;
    return answered;
  }

  /** The provider has taken work and sent no bill, so what it cost is unknown. */
  owesUnknown(): void {
    Object.assign(this.facts.spend, { searchUsd: null, searchListUsd: null });
  }

  note({ facts, detail, measures = {}, spend }: Findings): void {
    Object.assign(this.facts, facts);
    Object.assign(this.facts.spend, spend);
    Object.assign(this.detail, detail);
    for (const [name, value] of Object.entries(measures))
      if (value !== undefined) this.facts.measures[name] = typeof value === 'boolean' ? Number(value) : value;
  }

  /** The trial in its one state. With no outcome it is pending. */
  close(outcome?: Outcome): Trial {
    const { queryId, provider, repeat, region } = this.key;
    const { facts, detail } = this;
    const trial: Trial = { queryId, provider, repeat, region, state: 'pending', score: null, facts, detail };
    return outcome ? withOutcome(trial, outcome, detail.hits.length > 0) : trial;
  }

  #charge(purpose: Purpose, cost: Cost): void {
    const { spend } = this.facts;
    if (purpose === 'answer') spend.answerUsd = sumKnown([spend.answerUsd, paidUsd(cost)]);
    if (purpose === 'answer' && cost.inputTokens !== undefined) {
      const { input = 0, output = 0 } = spend.tokens ?? {};
      spend.tokens = { input: input + cost.inputTokens, output: output + (cost.outputTokens ?? 0) };
    }
    if (purpose === 'fetch')
      spend.fetchUsd = sumKnown([spend.fetchUsd === undefined ? 0 : spend.fetchUsd, paidUsd(cost)]);
    if (purpose !== 'search') return;
    spend.searchUsd = sumKnown([spend.searchUsd, paidUsd(cost)]);
    spend.searchListUsd = sumKnown([spend.searchListUsd, cost.listUsd]);
    if (cost.billedUsd !== undefined) spend.billed = true;
    if (cost.credits !== undefined) spend.credits = (spend.credits ?? 0) + cost.credits;
  }
}
