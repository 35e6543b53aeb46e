import { Worker } from 'node:worker_threads';
import { packagePath } from './package.js';

/** A thread running `<name>.worker.ts`, which answers each message with one message, in order. */
export class Thread<Task, Result> {
  readonly #worker: Worker;
  readonly #waiting: { resolve(result: Result): void; reject(error: unknown): void }[] = [];
  #failure: unknown;

  constructor(name: string) {
    this.#worker = new Worker(packagePath('dist', `${name}.worker.js`));
    this.#worker.on('message', (result: Result) => this.#waiting.shift()?.resolve(result));
    this.#worker.on('error', (error) => this.#fail(error));
    this.#worker.on('exit', () => this.#fail(new Error(`The ${name} thread has ended.`)));
  }

  ask(task: Task): Promise<Result> {
    if (this.#failure) return Promise.reject(this.#failure);
    this.#worker.postMessage(task);
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  async close(): Promise<void> {
    await this.#worker.terminate();
  }

  #fail(error: unknown): void {
    this.#failure ??= error;
    for (const { reject } of this.#waiting.splice(0)) reject(this.#failure);
  }
}
