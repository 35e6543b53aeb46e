import pLimit from 'p-limit';
import { sleep } from './sleep.js';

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
/** A slowdown shrinks with each success. It also fades with time: to a half in `FADE_MS`, and to nothing in three times that. */
const RECOVERY = 0.97;
const FADE_MS = 4000;
/** The gap may shrink during a wait. */
const LOOK_AGAIN_MS = 250;

/** Paces the requests of this process. */
export class LocalPacer implements Pacer {
  readonly #line = pLimit(1);
  #spacingMs = 0;
  #slowdownMs = 0;
  #succeededSince = true;
  #lastAt = Number.NEGATIVE_INFINITY;
  #pausedUntil = 0;

  limit(perSecond: number): void {
    this.#spacingMs = Math.max(this.#spacingMs, (1000 / perSecond) * RATE_MARGIN);
  }

  turn(signal: AbortSignal): Promise<void> {
    return this.#line(async () => {
      for (let wait = this.#waitMs(); wait > 0; wait = this.#waitMs())
        await sleep(Math.min(wait, LOOK_AGAIN_MS), signal);
      this.#lastAt = performance.now();
    });
  }

  pause(ms: number, slower: boolean): void {
    const now = performance.now();
    // Refusals with no success between them are one lesson, not several: a spent quota says nothing of the rate.
    const learnt = slower && this.#succeededSince && now >= this.#pausedUntil;
    this.#slowdownMs = learnt ? Math.min(SLOWEST_MS, Math.max(FIRST_SLOWDOWN_MS, 2 * this.#gapMs())) : this.#fadedMs();
    if (learnt) this.#succeededSince = false;
    this.#pausedUntil = Math.max(this.#pausedUntil, now + ms);
  }

  succeeded(): void {
    this.#succeededSince = true;
    this.#slowdownMs = this.#fadedMs() < 2 ? 0 : this.#slowdownMs * RECOVERY;
  }

  #fadedMs(): number {
    const calmMs = Math.max(0, performance.now() - this.#pausedUntil);
    return this.#slowdownMs * 0.5 ** ((calmMs / FADE_MS) ** 2);
  }

  #gapMs(): number {
    return Math.max(this.#spacingMs, this.#fadedMs());
  }

  #waitMs(): number {
    return Math.max(this.#pausedUntil, this.#lastAt + this.#gapMs()) - performance.now();
  }
}
