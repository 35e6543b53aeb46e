import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import type { Attempt, Reply, SentRequest } from '../core/exchange.js';
import { packagePath } from '../core/package.js';
import type { SendOptions } from './send.js';

export interface Proxies {
  httpProxy?: string;
  httpsProxy?: string;
  noProxy?: string;
}

/** The messages to the thread, and from it. */
export type Order =
  | { kind: 'send'; id: number; client: number; proxies: Proxies; request: SentRequest; timeoutMs: number }
  | { kind: 'abandon'; id: number }
  | { kind: 'close'; client: number };
export type Answer = { id: number } & (
  | { error: unknown }
  | { attempt: Extract<Attempt, { reply: null }> }
  | { attempt: Omit<Attempt, 'reply' | 'fault'> & { reply: Omit<Reply, 'body'> }; body: ArrayBuffer }
);

const waiting = new Map<number, (answer: Answer) => void>();
const orders: Order[] = [];
let thread: Worker | undefined;
let lastId = 0;

/** The process's one thread for calls. Starting it ahead of the first call hides the time that it takes to load. */
export function httpThread(): Worker {
  if (thread) return thread;
  // A thread that is given a file fails in a process started with --input-type.
  const source = `import(${JSON.stringify(pathToFileURL(packagePath('dist', 'http.worker.js')))})`;
  thread = new Worker(source, { eval: true })
    .on('message', (answers: Answer[]) => {
      for (const answer of answers) waiting.get(answer.id)?.(answer);
    })
    .on('error', (error) => {
      thread = undefined;
      for (const [id, settle] of waiting) settle({ id, error });
    });
  thread.unref();
  return thread;
}

/** Waking the thread costs more than a message, so the orders of one turn go together. */
function order(message: Order): void {
  httpThread();
  if (orders.push(message) === 1) process.nextTick(() => httpThread().postMessage(orders.splice(0)));
}

/**
 * The one way out to providers and models. It makes single attempts; `attempts.ts` repeats and records them. They are
 * sent and timed on a thread that does nothing else, so parsing and storing are no part of anybody's latency.
 */
export class HttpClient {
  readonly #id = ++lastId;
  readonly #proxies: Proxies = {
    httpProxy: process.env.http_proxy ?? process.env.HTTP_PROXY,
    httpsProxy: process.env.https_proxy ?? process.env.HTTPS_PROXY,
    noProxy: process.env.no_proxy ?? process.env.NO_PROXY,
  };

  /** A network failure is a result, not an exception. The result is not yet redacted. */
  send(request: SentRequest, { timeoutMs, signal }: Omit<SendOptions, 'checkUrl'>): Promise<Attempt> {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const id = ++lastId;
      const abandon = (): void => {
        order({ kind: 'abandon', id });
        settle({ id, error: signal?.reason });
      };
      const settle = (answer: Answer): void => {
        signal?.removeEventListener('abort', abandon);
        waiting.delete(id);
        if (waiting.size === 0) thread?.unref();
        if ('error' in answer) reject(answer.error);
        else if (!('body' in answer)) resolve(answer.attempt);
        else
          resolve({
            ...answer.attempt,
            reply: { ...answer.attempt.reply, body: Buffer.from(answer.body) },
            fault: null,
          });
      };
      order({ kind: 'send', id, client: this.#id, proxies: this.#proxies, request, timeoutMs });
      if (waiting.size === 0) thread?.ref();
      waiting.set(id, settle);
      signal?.addEventListener('abort', abandon);
    });
  }

  async close(): Promise<void> {
    if (thread) order({ kind: 'close', client: this.#id });
  }
}
