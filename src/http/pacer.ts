import { Semaphore, sleep } from './semaphore.js';

/** Spaces the requests of everyone who shares one rate limit. */
export interface Pacer {
  /** Resolves when one request may be sent. */
  turn(signal: AbortSignal): Promise<void>;
  /** Lowers the rate, if it is higher than this. */
  limit(perSecond: number): void;
  /** The server asked for a pause. `slower` also widens the spacing from then on. */
  pause(ms: number, slower: boolean): void;
  /** A request went through, so the spacing may recover. */
  succeeded(): void;
}

/** Requests reach the server less evenly than they leave, so stay a little under the limit. */
const RATE_MARGIN = 1.05;
const FIRST_SLOWDOWN_MS = 60;
const SLOWEST_MS = 5000;
const RECOVERY = 0.97;

/** Paces the requests of this process. */
export class LocalPacer implements Pacer {
  readonly #line = new Semaphore(1);
  #spacingMs = 0;
  #slowdownMs = 0;
  #lastAt = Number.NEGATIVE_INFINITY;
  #pausedUntil = 0;

  limit(perSecond: number): void {
    this.#spacingMs = Math.max(this.#spacingMs, (1000 / perSecond) * RATE_MARGIN);
  }

  turn(signal: AbortSignal): Promise<void> {
    return this.#line.use(async () => {
      for (let wait = this.#waitMs(); wait > 0; wait = this.#waitMs()) await sleep(wait, signal);
      this.#lastAt = performance.now();
    });
  }

  pause(ms: number, slower: boolean): void {
    const now = performance.now();
    // Requests that were in flight together are throttled together, which is one lesson, not several.
    if (slower && now >= this.#pausedUntil) {
      this.#slowdownMs = Math.min(SLOWEST_MS, Math.max(FIRST_SLOWDOWN_MS, 2 * this.#gapMs()));
    }
    this.#pausedUntil = Math.max(this.#pausedUntil, now + ms);
  }

  succeeded(): void {
    this.#slowdownMs = this.#slowdownMs < 2 ? 0 : this.#slowdownMs * RECOVERY;
  }

  #gapMs(): number {
    return Math.max(this.#spacingMs, this.#slowdownMs);
  }

  #waitMs(): number {
    return Math.max(this.#pausedUntil, this.#lastAt + this.#gapMs()) - performance.now();
  }
}
