import { setImmediate } from 'node:timers/promises';
import { Pending } from '../core/errors.js';
import type { Attempt, ExchangeOutcome, Failure, Reading, Reply } from '../core/exchange.js';
import { mayHaveArrived } from '../core/exchange.js';
import { beginWait, throttledBy } from '../core/waits.js';
import { faultFailure, retryAfterMs } from './classify.js';
import type { Gate } from './gate.js';
import type { Redactor } from './redact.js';
import { sleep } from './sleep.js';

/** A request that can be attempted, and its reply understood. */
export interface Attemptable<T> {
  gate: Gate;
  /** Further attempts after a timeout or a passing failure. Being throttled uses none of them. */
  retries: number;
  /** Sending it twice could buy it twice, so it is never resent once it may have arrived. */
  once?: boolean;
  send(signal: AbortSignal): Promise<Attempt>;
  /** Pure, and given only redacted replies, so that it reads a stored exchange the same way. */
  read(reply: Reply, attempt: Attempt): Reading<T>;
}

/** Keeps the record of each attempt. */
export interface Recorder<T> {
  /** Runs before an attempt may wait for its turn, and can refuse it by throwing. */
  before(): Promise<void>;
  /** Runs when the turn has come, just before sending. */
  sending(): Promise<void>;
  after(attempt: Attempt, reading: Reading<T>, outcome: ExchangeOutcome): Promise<void>;
}

export const RESUBMIT_HINT =
  "Look at the vendor's dashboard; to send it again, and perhaps pay twice, run with --resubmit.";

const FIRST_BACKOFF_MS = 500;
const LONGEST_BACKOFF_MS = 30_000;
/** A longer wait is left to a later run of the same command. */
const LONGEST_WAIT_MS = 300_000;
/** A throttled call is given up after both so many tries and so long, which outlasts a per-minute limit. */
const MOST_THROTTLES = 8;
const MOST_THROTTLED_MS = 90_000;
/** Unless the server names a time, it is asked again this often, so that the end of a limit is soon noticed. */
const PROBE_MS = 3000;
/** When more calls than this get a 403 with no success between them, it is the key. */
const MOST_FORBIDDEN = 1;

export function readAttempt<T>(call: Pick<Attemptable<T>, 'read'>, attempt: Attempt): Reading<T> {
  return attempt.fault ? { ok: false, failure: faultFailure(attempt.fault) } : call.read(attempt.reply, attempt);
}

/** Whether the server may have done the work although we have no usable reply. */
function outcomeUnknown({ reply, fault }: Attempt): boolean {
  return fault ? mayHaveArrived(fault) : reply.status >= 500;
}

function backoffMs(failures: number): number {
  return Math.min(LONGEST_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** (failures - 1));
}

/** Why calls must wait until the user has seen to a key, a balance or a limit. */
export function accountHold({ name, keyHint }: Gate, { kind, message, fix }: Failure): Pending {
  if (fix) return new Pending('blocked', `${name} cannot be used (${message}). ${fix}`);
  if (kind === 'throttled')
    return new Pending(kind, `${name} was throttled for too long (${message}). Wait, or lower its rate_per_second.`);
  return kind === 'no_credit'
    ? new Pending(kind, `${name} has no credit left (${message}). ${keyHint}`)
    : new Pending('bad_key', `${name} refused the key (${message}). ${keyHint}`);
}

type Next =
  | { outcome: 'ok' | 'error' | 'throttled' }
  | { outcome: 'again'; waitMs: number }
  | { outcome: 'held' | 'throttled' | 'unconfirmed'; pending: Pending };

/** Decides, failure by failure, what happens next to one call. */
function retryPolicy(call: Attemptable<unknown>): (failure: Failure, attempt: Attempt) => Next {
  const { gate, retries, once } = call;
  const successesBefore = gate.successes;
  let failures = 0;
  let [throttles, inARow, successesSeen] = [0, 0, gate.successes];
  let throttledAt: number | undefined;
  let refusals = 0;
  return ({ kind, message, waitMs, fix }, attempt) => {
    const askedMs = waitMs ?? (attempt.reply ? retryAfterMs(attempt.reply, attempt.startedAt) : undefined);
    // After the key has worked, a 403 may be a firewall's dislike of this one query. What the other calls get tells which.
    if (kind === 'bad_key' && attempt.reply?.status === 403 && gate.successes > 0) {
      gate.forbidden.add(call);
      if (++refusals === 1) return { outcome: 'again', waitMs: 2 * FIRST_BACKOFF_MS };
      if (gate.forbidden.size <= MOST_FORBIDDEN) return { outcome: 'error' };
    }
    switch (kind) {
      case 'bad_key':
      case 'no_credit': {
        const pending = accountHold(gate, { kind, message, fix });
        gate.halt(pending);
        return { outcome: 'held', pending };
      }
      case 'throttled': {
        const tooLong = (askedMs ?? 0) > LONGEST_WAIT_MS;
        throttledAt ??= attempt.startedAt;
        if (!tooLong && (++throttles < MOST_THROTTLES || Date.now() - throttledAt < MOST_THROTTLED_MS)) {
          // While other calls get through, the rate is only a little too high, and a long pause would waste it.
          [inARow, successesSeen] = [gate.successes === successesSeen ? inARow + 1 : 1, gate.successes];
          const ownMs = askedMs === undefined || inARow > 2 ? Math.min(PROBE_MS, backoffMs(inARow)) : 0;
          gate.pacer.pause(Math.max(askedMs ?? 0, ownMs), throttles <= 2);
          return { outcome: 'throttled' };
        }
        const pending = accountHold(gate, { kind, message });
        if (tooLong || gate.successes === successesBefore) gate.halt(pending);
        return { outcome: 'throttled', pending };
      }
      case 'timeout':
      case 'unavailable':
        if (once && outcomeUnknown(attempt)) {
          return {
            outcome: 'unconfirmed',
            pending: new Pending(
              'unconfirmed',
              `${gate.name} may or may not have taken the request (${message}). ${RESUBMIT_HINT}`,
            ),
          };
        }
        if (++failures > retries) return { outcome: 'error' };
        return {
          outcome: 'again',
          waitMs: Math.min(LONGEST_WAIT_MS, askedMs ?? backoffMs(failures) * (0.5 + Math.random() / 2)),
        };
      case 'refused':
      case 'unreadable':
      case 'too_long':
        return { outcome: 'error' };
    }
  };
}

/**
 * Attempts a call under its gate's limits until it succeeds or fails for good. Every attempt is
 * redacted and recorded before its slot is given up, so a crash loses only calls in flight.
 * @throws Pending when the call must be left for later.
 */
export async function attemptUntilDone<T>(
  call: Attemptable<T>,
  recorder: Recorder<T>,
  redactor: Redactor,
  abandon: AbortSignal,
): Promise<{ attempt: Attempt; reading: Reading<T> }> {
  const { gate } = call;
  const decide = retryPolicy(call);
  let throttledAt: number | undefined;
  for (;;) {
    const endWait = throttledAt === undefined ? undefined : beginWait(throttledBy(gate.name), throttledAt);
    const { attempt, reading, next } = await gate
      .slots(async () => {
        gate.halted.throwIfAborted();
        await recorder.before();
        await gate.pacer.turn(gate.halted);
        gate.halted.throwIfAborted();
        endWait?.();
        await recorder.sending();
        const attempt = redactor.attempt(await call.send(abandon));
        const reading = readAttempt(call, attempt);
        const next: Next = reading.ok ? { outcome: 'ok' } : decide(reading.failure, attempt);
        if (reading.ok) {
          gate.successes++;
          gate.forbidden.clear();
          gate.pacer.succeeded();
        }
        await recorder.after(attempt, reading, next.outcome);
        return { attempt, reading, next };
      })
      .finally(endWait);
    // The call that takes over the slot leaves first, so that it is under way while this reply is worked on.
    await setImmediate();
    throttledAt = next.outcome === 'throttled' ? (throttledAt ?? performance.now()) : undefined;
    if ('pending' in next) throw next.pending;
    if (next.outcome === 'again') await sleep(next.waitMs, gate.halted);
    else if (next.outcome !== 'throttled') return { attempt, reading };
  }
}
