import { Pending } from '../core/errors.js';
import {
  type Attempt,
  type Exchange,
  type Failure,
  type Intent,
  mayHaveArrived,
  type Purpose,
  paidUsd,
  type Reading,
  type Scope,
} from '../core/exchange.js';
import { newId } from '../core/ids.js';
import { keyOf } from '../core/trial.js';
import { type Attemptable, attemptUntilDone, RESUBMIT_HINT, type Recorder, readAttempt } from '../http/attempts.js';
import type { Redactor } from '../http/redact.js';
import type { Store } from '../store/store.js';
import type { Budget, Settle } from './budget.js';

/** Something that is asked of the outside world once, and read from the store ever after. */
export interface Call<T> extends Attemptable<T> {
  purpose: Purpose;
  /** Names the call within its scope. A different request needs a different step. */
  step: string;
  /** The most that one attempt can cost; null if unknown. */
  worstUsd: number | null;
  /** Only read what is stored. By default, that holds for searches in a rescore. */
  replayOnly?: boolean;
  /** Whether a failure on our side is final, since later calls were built on it. */
  stands?(failure: Failure): boolean;
}

export interface Answered<T> {
  reading: Reading<T>;
  attempt: Attempt;
  /** It ended in an error at first, and was asked again with `--retry-errors`. */
  retried: boolean;
}

export interface LedgerOptions {
  store: Store;
  runId: string;
  redactor: Redactor;
  budget: Budget | null;
  /** Gives up the calls in flight. */
  abandon: AbortSignal;
  /** How many times errors have been retried with `--retry-errors`. */
  round: number;
  /** False in a rescore, which never calls a provider. */
  live: boolean;
  /** The calls that are only read from the store, whatever they ask for: all in a replay, pages in a rescore of an imported run. */
  sealed?: 'all' | 'pages';
  /** This process made the run, so no trial has an exchange that it has not seen. */
  fresh: boolean;
  /** Hears of a call whose latency may hold so much of our own time. */
  onStall(name: string, ms: number): Promise<void>;
}

/** A call that got no clear refusal may have been billed. */
function mayBeBilled({ reply, fault }: Attempt): boolean {
  return fault ? mayHaveArrived(fault) : reply.status < 300;
}

/** An earlier release stored some failures of the account as errors. Where no later call was built on one, it counts as no call. */
function wasTheAccount<T>(call: Call<T>, attempt: Attempt): boolean {
  const reading = call.step === 'search' && !call.once ? readAttempt(call, attempt) : undefined;
  return reading?.ok === false && ['throttled', 'no_credit'].includes(reading.failure.kind);
}

/**
 * Makes each call once. Since stages reach the outside only through it, running a trial again
 * replays what was done and does what is missing: that is resuming, rescoring and redelivery alike.
 */
export class Ledger {
  /** What this process has spent, as far as prices are known. */
  spentUsd = 0;
  /** The part of that whose replies the store did not take. */
  readonly unstored = { calls: 0, usd: 0 };
  readonly #underWay = new Map<string, Promise<unknown>>();
  readonly #openedAt = Date.now();

  constructor(private readonly options: LedgerOptions) {}

  /** Some trials will be run a second time, so from now on the store is asked before every call. */
  expectRepeats(): void {
    this.options.fresh = false;
  }

  /** @throws Pending when the call cannot be made now. */
  call<T>(scope: Scope, call: Call<T>): Promise<Answered<T>> {
    const key = `${keyOf(scope)}\n${call.step}`;
    const answer = (): Promise<Answered<T>> => this.#answer(scope, call);
    const answered = this.#underWay.get(key)?.then(answer, answer) ?? answer();
    const forget = (): void => {
      if (this.#underWay.get(key) === answered) this.#underWay.delete(key);
    };
    this.#underWay.set(key, answered);
    answered.then(forget, forget);
    return answered;
  }

  async #answer<T>(scope: Scope, call: Call<T>): Promise<Answered<T>> {
    const { store, runId, redactor, abandon, live, fresh, sealed } = this.options;
    const closed = sealed === 'all' || (sealed === 'pages' && call.purpose === 'page');
    const replayOnly = closed || (call.replayOnly ?? (!live && call.purpose === 'search'));
    const unseen = fresh && call.purpose === 'search' && call.step === 'search';
    const earlier = unseen ? [] : await store.exchanges.of(runId, scope, call.step);
    const errors = earlier.filter(
      ({ outcome, attempt }) => outcome === 'error' && (closed || !wasTheAccount(call, attempt)),
    );
    const successes = earlier.filter(({ outcome }) => outcome === 'ok');
    // Of two workers' duplicates the first counts; a reply bought by --retry-errors replaces one that could not be read.
    const latest = successes.filter(({ round }) => round === successes.at(-1)?.round);
    // So does a second reply, where a corrected rule no longer accepts the first.
    const readable = latest.length > 1 ? latest.find(({ attempt }) => readAttempt(call, attempt).ok) : undefined;
    const final = readable ?? latest[0] ?? errors.at(-1);
    if (final) {
      const reading = readAttempt(call, final.attempt);
      if (reading.ok || replayOnly || this.#stands(final) || call.stands?.(reading.failure)) {
        return { reading, attempt: final.attempt, retried: errors.some(({ round }) => round < final.round) };
      }
    }
    if (replayOnly)
      throw new Pending(
        'not_collected',
        closed
          ? `Some pages were never fetched, and a rescore fetches none that a bundle names. To allow it, use "searchproof run --continue ${runId}".`
          : 'Some calls were never made, and a rescore calls no provider. Finish the run with "searchproof run".',
      );
    if (call.once && !final) await this.#refuseUnconfirmed(scope, call, earlier);

    const recorder = this.#recorder(scope, call, earlier.length);
    try {
      return { ...(await attemptUntilDone(call, recorder, redactor, abandon)), retried: final !== undefined };
    } finally {
      recorder.close();
    }
  }

  /** A provider's error is evidence, and stands until errors are retried. A failure on our side is tried again by the next command. */
  #stands({ purpose, round, attempt }: Exchange): boolean {
    return purpose === 'search' || purpose === 'fetch' || purpose === 'page'
      ? round >= this.options.round
      : attempt.startedAt >= this.#openedAt;
  }

  async #refuseUnconfirmed(scope: Scope, { gate, step }: Call<unknown>, earlier: Exchange[]): Promise<void> {
    const { store, runId } = this.options;
    const intents = (await store.exchanges.unanswered(runId, scope)).filter((intent) => intent.step === step);
    const unconfirmed = earlier.filter(({ outcome }) => outcome === 'unconfirmed');
    const sentAt = [...intents.map(({ at }) => at), ...unconfirmed.map(({ attempt }) => attempt.startedAt)];
    if (sentAt.length === 0) return;
    const allowedAt = (await store.runs.events(runId)).findLast(({ kind }) => kind === 'resubmit')?.at ?? 0;
    if (Math.max(...sentAt) >= allowedAt) {
      throw new Pending(
        'unconfirmed',
        `${gate.name} may or may not have taken an earlier request, so it was not sent again. ${RESUBMIT_HINT}`,
      );
    }
  }

  #recorder<T>(scope: Scope, call: Call<T>, attemptsBefore: number): Recorder<T> & { close(): void } {
    const { store, runId, budget, round, onStall } = this.options;
    const { purpose, step } = call;
    const reservedUsd = call.worstUsd ?? 0;
    let number = attemptsBefore;
    let id = '';
    let settle: Settle | undefined;
    let sent = false;
    const intent = (): Intent => ({ id, runId, ...scope, step, reservedUsd, at: Date.now() });
    const close = (chargedUsd = sent ? reservedUsd : null): void => {
      settle?.(chargedUsd);
      settle = undefined;
      sent = false;
    };
    return {
      close,
      before: async () => {
        id = newId();
        settle = await budget?.reserve(intent());
      },
      sending: async () => {
        // If the reply is never stored, this is what shows that the call was bought.
        if (call.once || reservedUsd > 0) await store.exchanges.addIntent(intent());
        sent = true;
      },
      after: async (attempt, { cost }, outcome) => {
        const costUsd = cost ? paidUsd(cost) : 0;
        const unpriced = mayBeBilled(attempt) || outcome === 'unconfirmed' ? reservedUsd : 0;
        const chargedUsd = cost ? (costUsd ?? reservedUsd) + (cost.heldUsd ?? 0) : unpriced;
        this.spentUsd += costUsd ?? 0;
        const stored = store.exchanges.add({
          id,
          runId,
          ...scope,
          purpose,
          step,
          number: ++number,
          round,
          outcome,
          attempt,
          costUsd,
          chargedUsd,
        });
        await stored.catch((error: unknown) => {
          if (costUsd !== 0) this.unstored.calls++;
          this.unstored.usd += costUsd ?? 0;
          throw error;
        });
        close(chargedUsd);
        if (attempt.stalledMs && purpose !== 'judge' && purpose !== 'page')
          await onStall(call.gate.name, attempt.stalledMs);
      },
    };
  }
}
