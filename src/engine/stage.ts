import type { JsonObject } from '../core/json.js';
import type { Query } from '../core/query.js';
import type { Warning } from '../core/run.js';
import type { Trial, TrialSummary } from '../core/trial.js';
import type { Estimate } from './estimate.js';
import type { RunProvider } from './providers.js';
import type { Session, Setup } from './session.js';
import type { Findings, StageTrial } from './trial.js';

/** What a stage adds to the record of a run. None of it may hold a secret. */
export interface Description {
  /** Settings that change the evidence. A change starts a new run. */
  evidence?: JsonObject;
  /** Settings that change a score. A change starts a new series. Shown in the report's method. */
  method?: JsonObject;
  /** The full text of the prompts and guidelines that `method` names. */
  texts?: Record<string, string>;
  /** The same for those that `evidence` names. */
  evidenceTexts?: Record<string, string>;
  /** Shown before the run starts. */
  warnings?: Warning[];
}

/** What all of these say, in their order. */
export function together(...parts: (Description | false | undefined)[]): Required<Description> {
  const given = parts.flatMap((part) => part || []);
  const all = (key: Exclude<keyof Description, 'warnings'>) => Object.assign({}, ...given.map((part) => part[key]));
  const warnings = given.flatMap((part) => part.warnings ?? []);
  return {
    evidence: all('evidence'),
    method: all('method'),
    texts: all('texts'),
    evidenceTexts: all('evidenceTexts'),
    warnings,
  };
}

export type { Estimate };

/** The estimate for making those calls so many times. */
export function repeated(estimate: Estimate, times: number): Estimate {
  const { calls, usd, worstUsd } = estimate;
  return { ...estimate, calls: calls * times, usd: usd && usd * times, worstUsd: worstUsd && worstUsd * times };
}

/** How a stage takes part in planning and driving a run. Its work on one trial, if it has any, makes it a `Step`. */
export interface Stage {
  /** @throws InputError if the run cannot work as set up. */
  describe?(setup: Setup): Promise<Description>;
  /** The metric that takes the place of the protocol's headline, if this stage decides the scores. */
  headline?(setup: Setup): string | undefined;
  estimate?(setup: Setup, provider: RunProvider, query: Query): Estimate[];
  /** For the plan: its calls judge the hits of one search, so another answering model repeats none of them. */
  judgesHits?: boolean;
  /** A stage whose estimates are only a guess has this. It gives the time that so many more of each provider's trials will take. */
  secondsLeft?(setup: Setup, done: TrialSummary[], left: Map<string, number>): number;
  /** How many trials it can work on at once, beside those that are searching. */
  capacity?(setup: Setup): number;
  /** Runs once before the trials, if any is left to do. */
  before?(session: Session): Promise<void>;
  /** Work that needs every provider's trials of a query. Until it is done, they count as pending. */
  pool?: {
    wanted(setup: Setup, query: Query): boolean;
    /** For the plan: how many other trials of the query are judged again when one is new. By default, none. */
    reopens?: number;
    /** Gives the trials as they should now be stored. It may get trials that it has seen, as when a provider is added. */
    run(session: Session, query: Query, trials: Trial[]): Promise<Trial[]>;
  };
}

/** A stage that works on each trial. Beside its findings it can give the protocol a `value`. */
export interface Step<Args extends unknown[] = [], Value = never> extends Stage {
  run(trial: StageTrial, ...args: Args): Promise<Findings & ([Value] extends [never] ? unknown : { value: Value })>;
}

/** A stage that only warns, in the run and in its report. */
export function noting(warningsOf: (setup: Setup) => Warning[]): Stage {
  return {
    async before(session) {
      for (const warning of warningsOf(session)) await session.warn(warning);
    },
  };
}
