import { setMaxListeners } from 'node:events';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Pending } from '../core/errors.js';
import type { Pacer } from './pacer.js';

export interface GateOptions {
  /** The provider or model, for messages. */
  name: string;
  concurrency: number;
  pacer: Pacer;
  /** What to do about a refused key, such as "Check TAVILY_API_KEY." */
  keyHint?: string;
}

/** The limits that all calls to one provider or model pass through. */
export class Gate {
  readonly name: string;
  readonly pacer: Pacer;
  readonly keyHint: string;
  readonly slots: LimitFunction;
  successes = 0;
  /** The calls that got a 403 since the last success. */
  readonly forbidden = new Set<object>();
  readonly #halt = new AbortController();

  constructor({ name, concurrency, pacer, keyHint = 'Check its key.' }: GateOptions) {
    this.name = name;
    this.pacer = pacer;
    this.keyHint = keyHint;
    this.slots = pLimit(concurrency);
    setMaxListeners(0, this.#halt.signal);
  }

  /** Aborted, with a Pending as its reason, once no further call may start. Calls in flight go on. */
  get halted(): AbortSignal {
    return this.#halt.signal;
  }

  halt(reason: Pending): void {
    this.#halt.abort(reason);
  }
}
