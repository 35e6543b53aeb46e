import { allDone } from '../../core/collections.js';
import type { Hit } from '../../core/hit.js';
import { isObject, type JsonObject } from '../../core/json.js';
import { LIMITS } from '../../core/limits.js';
import type { Task } from './kind.js';
import type { HandedTool, Use } from './tools/tools.js';

/** A call that the user's agent could not have. `status` is HTTP's: 429 past the budget, and 502 for one that failed. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** A tool as the user's agent gets it. */
export interface Offer extends Pick<HandedTool, 'name' | 'description' | 'argument'> {
  /** @throws Refusal */
  call(input: unknown): Promise<Hit[] | JsonObject>;
}

/** Calls a tool with the fields of a request, and gives those of the reply. */
export async function callWithFields({ argument, call }: Offer, fields: unknown): Promise<JsonObject> {
  const value = await call(isObject(fields) ? fields[argument.name] : undefined);
  return Array.isArray(value) ? { hits: value } : value;
}

/** Offers one task's tools to code that we do not control, and holds it to the budget of calls. */
export class Offers {
  readonly list: Offer[];
  /** What went wrong with its latest calls: they failed or found nothing, or were past the budget. */
  setback: 'provider' | 'budget' | undefined;
  inFlight = 0;
  /** Runs whenever a call has ended. */
  onSettled = (): void => {};
  readonly #started: Promise<Use>[] = [];
  readonly #ending = new AbortController();
  #open = true;

  constructor(
    private readonly task: Task,
    private readonly redact: (text: string) => string,
  ) {
    this.list = task.tools.map((tool) => ({
      ...tool,
      call: (input) => {
        const called = this.#call(tool, input);
        // A call that the agent never awaits must not bring the run down.
        called.catch(() => {});
        return called;
      },
    }));
    task.trial.session.stopped.addEventListener('abort', this.#stop);
  }

  /** Aborted once the agent should stop working. */
  get signal(): AbortSignal {
    return this.#ending.signal;
  }

  end(reason: unknown): void {
    this.#ending.abort(reason);
  }

  /** Waits for the calls in flight. @throws Pending if one was left for later, whatever the agent made of that. */
  async close(): Promise<Use[]> {
    this.#open = false;
    this.task.trial.session.stopped.removeEventListener('abort', this.#stop);
    return allDone(this.#started);
  }

  readonly #stop = (): void => this.end(this.task.trial.session.stopped.reason);

  async #call({ call, argument, failed, asValue }: HandedTool, input: unknown): ReturnType<Offer['call']> {
    if (typeof input !== 'string' || input.trim() === '')
      throw new Refusal(400, `"${argument.name}" must be given as text.`);
    if (Buffer.byteLength(input) > LIMITS.queryBytes)
      throw new Refusal(413, `"${argument.name}" is longer than ${LIMITS.queryBytes / 1024} KB.`);
    if (!this.#open || this.#started.length >= this.task.terms.max_tool_calls) {
      this.setback = 'budget';
      throw new Refusal(429, 'No tool calls are left.');
    }
    if (this.inFlight++ === 0) this.setback = undefined;
    const calling = call(this.redact(input));
    this.#started.push(calling);
    const use = await calling.catch((error: unknown) => this.end(error));
    this.inFlight--;
    this.onSettled();
    if (!use?.read.length) this.setback = 'provider';
    if (!use || use.failure) throw new Refusal(502, failed);
    return asValue(structuredClone(use.read));
  }
}
