import pLimit from 'p-limit';
import type { Settings } from '../config/schema.js';
import type { Intent } from '../core/exchange.js';
import { type Budget, overBudget, ROUNDING, type Settle } from '../engine/budget.js';
import type { SessionOptions } from '../engine/session.js';
import { LocalPacer, type Pacer } from '../http/pacer.js';
import { sleep } from '../http/sleep.js';
import { sum } from '../stats/describe.js';
import type { Store } from '../store/store.js';

/** Wider than one process's margin, since several can be delayed at once and then arrive together. */
const RATE_MARGIN = 1.12;
const POLL_MS = 100;
const NEVER = new AbortController().signal;

/** Spaces the requests of all workers through the store. */
class SharedPacer implements Pacer {
  /** Each worker holds one turn at a time, so one that stalls cannot send a burst. */
  readonly #line = pLimit(1);
  readonly #throttling = new LocalPacer();
  #gapMs = 0;

  constructor(
    private readonly store: Store,
    private readonly group: string,
  ) {}

  limit(perSecond: number): void {
    this.#gapMs = Math.max(this.#gapMs, (1000 / perSecond) * RATE_MARGIN);
  }

  turn(signal: AbortSignal): Promise<void> {
    return this.#line(async () => {
      await this.#throttling.turn(signal);
      signal.throwIfAborted();
      if (this.#gapMs > 0) await sleep(Math.max(0, await this.store.limits.takeTurn(this.group, this.#gapMs)), signal);
    });
  }

  pause(ms: number, slower: boolean): void {
    this.#throttling.pause(ms, slower);
    // If this is lost, the other workers learn it from a 429 of their own.
    this.store.limits.pause(this.group, ms).catch(() => {});
  }

  succeeded(): void {
    this.#throttling.succeeded();
  }
}

/** The budget as the store knows it. The process that drives the run admits queries; workers reserve calls. */
class SharedBudget implements Budget {
  readonly #shares = new Map<string, number>();

  constructor(
    private readonly store: Store,
    private readonly runId: string,
    private readonly capUsd: number,
    private readonly timeoutMs: number,
  ) {}

  async admit(queryId: string, usd: number): Promise<void> {
    while (usd > 0) {
      // Queries under way count both by their share and by their calls, so this errs on the safe side until they end.
      const [shares, waiting] = [sum(this.#shares.values()), this.#shares.size > 0];
      if ((await this.store.limits.chargedUsd(this.runId)) + shares + usd <= this.capUsd + ROUNDING) break;
      if (!waiting) throw overBudget(this.capUsd);
      await sleep(POLL_MS, NEVER);
    }
    this.#shares.set(queryId, usd);
  }

  release(queryId: string): void {
    this.#shares.delete(queryId);
  }

  async reserve(intent: Intent): Promise<Settle> {
    if (intent.reservedUsd === 0) return () => {};
    for (
      let inFlight = true;
      !(await this.store.limits.reserve(intent, this.capUsd + ROUNDING));
      await sleep(POLL_MS, NEVER)
    ) {
      if (!inFlight) throw overBudget(this.capUsd);
      inFlight = (await this.store.exchanges.unanswered(this.runId)).some(({ at }) => at > Date.now() - this.timeoutMs);
    }
    return (chargedUsd) => {
      // If this is lost, the reservation stays counted, which is the safe side.
      if (chargedUsd === null) this.store.limits.withdraw(intent).catch(() => {});
    };
  }
}

/** Rate limits and a budget that hold across all processes. */
export function sharedLimits(
  store: Store,
  runId: string,
  { budget_usd, timeout_seconds }: Settings,
): SessionOptions['shared'] {
  return {
    budget: budget_usd === undefined ? null : new SharedBudget(store, runId, budget_usd, timeout_seconds * 1000),
    pacer: (group) => new SharedPacer(store, group),
  };
}
