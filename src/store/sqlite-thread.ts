import { Thread } from '../core/thread.js';
import type { Statement } from './driver.js';
import type { Task } from './sqlite.worker.js';

/** A command that commits fewer times than this is not worth a thread. */
const WORTH_A_THREAD = 8;

/** Takes over a file's grouped commits once there have been enough, and its thread is ready. */
export class CommitThread {
  #thread: Thread<Task, string | null> | undefined;
  #ready = false;
  #commits = 0;

  constructor(private readonly path: string) {}

  commit(statements: readonly Statement[]): Promise<void> | undefined {
    if (++this.#commits === WORTH_A_THREAD) void this.#start();
    if (!this.#ready) return undefined;
    return this.#thread?.ask(statements.map(({ sql, parameters }) => ({ sql, parameters }))).then((fault) => {
      if (fault !== null) throw new Error(fault);
    });
  }

  async close(): Promise<void> {
    await this.#thread?.ask(null).catch(() => {});
    await this.#thread?.close();
  }

  /** If the thread cannot open the file, commits simply stay where they are. */
  async #start(): Promise<void> {
    this.#thread = new Thread('sqlite');
    this.#ready = (await this.#thread.ask(this.path).catch(String)) === null;
  }
}
