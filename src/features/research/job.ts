import { Pending } from '../../core/errors.js';
import { type Attempt, type Exchange, type Failure, paidUsd, type Reading, type Reply } from '../../core/exchange.js';
import type { Draft } from '../../core/research.js';
import { keyOf } from '../../core/trial.js';
import { count } from '../../core/words.js';
import type { Answered } from '../../engine/ledger.js';
import type { StageTrial } from '../../engine/trial.js';
import { sleep } from '../../http/sleep.js';
import type { JobRequest, JobState, Researcher } from '../../providers/research/researcher.js';

/** `account`: the user's account is at fault, so the failure is no evidence. */
export type JobEnding = { draft: Draft; latencyMs: number | null } | { failure: Failure; account?: boolean };

const POLL_MS = { least: 100, most: 10_000 };
/** So many polls in a row that make no sense end a job. As many that cannot connect leave it pending. */
const MOST_ODD_POLLS = 5;
/** A longer silence means that this machine slept or was held up. */
const LONGEST_GAP_MS = 90_000;

const endOf = ({ startedAt, latencyMs }: Attempt): number => startedAt + latencyMs;
const failure = (kind: Failure['kind'], message: string): JobEnding => ({ failure: { kind, message } });
const isOver = ({ status }: JobState): boolean => status === 'done' || status === 'failed';

/**
 * One job, from its submit to its ending. Every choice follows from the times and contents of stored
 * exchanges, so a resume or a rescore takes the same steps and sends only those that are missing.
 */
export class Job {
  #heldUsd = 0;
  #settled = false;
  #startedAt = 0;
  /** When it was last heard of. */
  lastAt = 0;

  constructor(
    private readonly trial: StageTrial,
    private readonly researcher: Researcher,
    private readonly limitMs: number,
    private readonly stored: Map<string, Exchange>,
    private readonly prefix: string,
  ) {}

  async run(): Promise<JobEnding> {
    try {
      return await this.#follow();
    } finally {
      // A job that was taken and gave no bill was not free.
      if (this.#startedAt > 0 && !this.#settled) this.trial.owesUnknown();
    }
  }

  async #follow(): Promise<JobEnding> {
    const { query } = this.trial;
    const earlier: Reply[] = [];
    let turnsMs = 0;
    for (;;) {
      const step = earlier.length === 0 ? 'search' : `turn ${earlier.length + 1}`;
      const { reading, attempt } = await this.#call(step, { kind: 'submit', query, earlier: [...earlier] });
      if (reading.ok || (!this.researcher.saved && (attempt.reply?.status ?? 300) < 300))
        this.#startedAt ||= attempt.startedAt;
      if (!reading.ok) return reading;
      turnsMs += attempt.latencyMs;
      const state = reading.value;
      if (state.status === 'working' || state.status === 'ready') return this.#poll(state, attempt);
      if (state.status !== 'paused') return this.#end(state, turnsMs);
      if (turnsMs > this.limitMs) return this.#tooLate();
      if (attempt.reply) earlier.push(attempt.reply);
    }
  }

  async #poll(first: JobState & { id: string }, submit: Attempt): Promise<JobEnding> {
    const { id } = first;
    let [kind, lastWorking]: ['poll' | 'result', Attempt] = [first.status === 'ready' ? 'result' : 'poll', submit];
    let finished = first.status === 'ready' ? submit : undefined;
    let atOnce = kind === 'result';
    // Counted apart: a replay passes over failures to connect, and must end the job at the same odd poll.
    let [odd, unreached] = [0, 0];
    for (let number = 1, replaying = this.#isStored('search'); ; number++) {
      const step = `poll ${number}`;
      const live = !this.#isStored(step);
      if (live && this.trial.provider.live) await this.#awaitTurn(replaying, atOnce);
      [replaying, atOnce] = [!live, false];
      const { reading, attempt } = await this.#call(step, { kind, id });
      const state = reading.ok ? reading.value : undefined;
      if (state && state.status !== 'working') finished ??= attempt;
      if (state?.status === 'done' || state?.status === 'failed')
        return this.#end(state, await this.#latency(lastWorking, finished ?? attempt));
      if (state?.status === 'ready' && kind === 'poll') {
        [kind, atOnce, odd, unreached] = ['result', true, 0, 0];
        continue;
      }
      if (state?.status === 'working' && !finished) lastWorking = attempt;

      if (attempt.fault?.kind === 'connect') {
        // The fault may be ours, and the job is paid for.
        if (live && ++unreached >= MOST_ODD_POLLS) {
          const message = `${this.trial.key.provider} cannot be reached (${attempt.fault.message}). Its jobs go on; run the same command to collect them.`;
          throw new Pending('interrupted', message);
        }
        continue;
      }
      unreached = 0;
      const oddity = oddityOf(reading);
      odd = oddity ? odd + 1 : 0;
      const late = attempt.startedAt - this.#startedAt >= this.limitMs;
      if (!late && odd < MOST_ODD_POLLS) continue;
      await this.#cancel(id);
      return oddity ? { failure: { ...oddity, message: `Job ${id}: ${oddity.message}` } } : this.#tooLate();
    }
  }

  async #awaitTurn(attaching: boolean, atOnce: boolean): Promise<void> {
    const { session, key, provider } = this.trial;
    if (attaching) await session.store.runs.note(session.runId, 'job_attached', { trial: keyOf(key) });
    if (atOnce) return;
    const age = this.lastAt - this.#startedAt;
    const waitMs = Math.max(POLL_MS.least, Math.min(POLL_MS.most, age / 4, Math.abs(this.limitMs - age)));
    await sleep(Math.max(0, this.lastAt + waitMs - Date.now()), session.gateOf(provider).halted);
  }

  /** From the submit to the reply that showed the job ended. Unknown if nobody was watching when it did. */
  async #latency(lastWorking: Attempt, finished: Attempt): Promise<number | null> {
    const { session, key } = this.trial;
    const away = (await session.store.runs.events(session.runId)).some(
      ({ kind, data, at }) =>
        kind === 'job_attached' && data.trial === keyOf(key) && at > lastWorking.startedAt && at <= finished.startedAt,
    );
    return away || finished.startedAt - endOf(lastWorking) > LONGEST_GAP_MS ? null : endOf(finished) - this.#startedAt;
  }

  async #end(state: JobState & { status: 'done' | 'failed' }, latencyMs: number | null): Promise<JobEnding> {
    if (state.status === 'done') return { draft: state.draft, latencyMs: this.researcher.saved ? null : latencyMs };
    if (state.waiting !== undefined) await this.#cancel(state.waiting);
    const { account, message } = state;
    return account ? { failure: { kind: account, message }, account: true } : failure('refused', message);
  }

  #tooLate(): JobEnding {
    return failure('timeout', `The job did not end within ${count(this.limitMs / 60_000, 'minute')}.`);
  }

  async #cancel(id: string): Promise<void> {
    if (this.researcher.cancels) await this.#call('cancel', { kind: 'cancel', id });
  }

  #isStored(step: string): boolean {
    return this.stored.has(this.prefix + step);
  }

  async #call(step: string, request: JobRequest): Promise<Answered<JobState>> {
    const { trial, researcher } = this;
    const { session, provider } = trial;
    const { retries, timeout_seconds } = session.config.settings;
    const submits = request.kind === 'submit';
    const starts = step === 'search';
    if (starts) this.#heldUsd = this.stored.get(this.prefix + step)?.chargedUsd ?? researcher.worstUsd ?? 0;
    const timeoutMs = submits && researcher.synchronous ? this.limitMs : timeout_seconds * 1000;
    const answered = await trial.call<JobState>({
      purpose: 'search',
      step: this.prefix + step,
      gate: session.gateOf(provider),
      retries,
      once: submits && !researcher.saved,
      worstUsd: starts ? this.#heldUsd : 0,
      replayOnly: !provider.live || this.#isStored(step),
      send: (signal) => researcher.send(request, { http: session.http, timeoutMs, signal }),
      read: (reply) => this.#read(reply, request, starts),
    });
    this.lastAt = endOf(answered.attempt);
    this.#settled ||= answered.reading.ok && isOver(answered.reading.value);
    return answered;
  }

  /** The worst case is held from the submit on, and given back by the reply that says what the job cost. */
  #read(reply: Reply, request: JobRequest, starts: boolean): Reading<JobState> {
    const reading = this.researcher.read(reply, request, this.trial.query.query);
    if (!reading.ok) return reading;
    const { state, cost } = reading;
    const { usd_per_1k } = this.trial.provider.spec;
    if (this.researcher.saved && usd_per_1k !== undefined) cost.listUsd ??= usd_per_1k / 1000;
    if (!isOver(state) || this.#settled)
      return { ok: true, value: state, cost: { listUsd: 0, heldUsd: starts ? this.#heldUsd : 0 } };
    return {
      ok: true,
      value: state,
      cost: { ...cost, heldUsd: starts || paidUsd(cost) === null ? 0 : -this.#heldUsd },
    };
  }
}

/** What is wrong with a poll, unless it is a passing fault that the next poll may not have. */
function oddityOf(reading: Reading<JobState>): Failure | undefined {
  if (!reading.ok) return ['refused', 'unreadable'].includes(reading.failure.kind) ? reading.failure : undefined;
  const state = reading.value;
  if (state.status !== 'working') return { kind: 'unreadable', message: 'It has ended, and gives no report.' };
  if (state.unknown === undefined) return undefined;
  return { kind: 'unreadable', message: `It has the unknown status "${state.unknown}".` };
}
