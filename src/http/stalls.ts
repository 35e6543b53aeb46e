const BEAT_MS = 50;
/** A thread that is late by less was only busy. */
const STALL_MS = 250;

let timed = 0;
let heart: NodeJS.Timeout | undefined;
let lastBeatAt = 0;
let lastStall = { ms: 0, endedAt: Number.NEGATIVE_INFINITY };

function beat(): void {
  const now = performance.now();
  if (now - lastBeatAt > BEAT_MS + STALL_MS) lastStall = { ms: now - lastBeatAt, endedAt: now };
  lastBeatAt = now;
}

/** Times one call on this thread, and notices if the thread itself stood still, as on a suspended or overloaded machine. */
export class Stopwatch {
  readonly #startedAt = performance.now();
  #timer: NodeJS.Timeout;
  #running = true;

  /** The reply may be waiting unread when a stall ends, so a timeout that falls in one is put off, once. */
  constructor(timeoutMs: number, expire: () => void) {
    if (timed++ === 0) {
      lastBeatAt = this.#startedAt;
      heart = setInterval(beat, BEAT_MS).unref();
    }
    this.#timer = setTimeout(() => {
      const stalledMs = this.#justStalledMs();
      if (stalledMs > 0) this.#timer = setTimeout(expire, Math.min(stalledMs, timeoutMs));
      else expire();
    }, timeoutMs);
  }

  /** Gives how much of the call's time may be ours. A stall that ended well before the call did has cost it nothing. */
  stop(): number {
    if (!this.#running) return 0;
    this.#running = false;
    clearTimeout(this.#timer);
    if (--timed === 0) clearInterval(heart);
    return this.#justStalledMs();
  }

  #justStalledMs(): number {
    beat();
    const { ms, endedAt } = lastStall;
    const own = Math.min(ms, endedAt - this.#startedAt);
    return lastBeatAt - endedAt < BEAT_MS && own >= STALL_MS ? own : 0;
  }
}
