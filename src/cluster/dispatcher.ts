import { Pending } from '../core/errors.js';
import { sleep } from '../http/sleep.js';
import { openEvents, openQueue, type Receipt, type Task, taskQueue } from './queues.js';

const SWEEP_MS = 2000;
const RETRY_MS = 500;
/** Finished jobs are cleared once no other command can still be looking for them. */
const KEPT_MS = 600_000;
/** Every addition wakes every worker, so tasks are gathered for this long and added together. */
const GATHER_MS = 60;
const JOB_OPTIONS = { attempts: 5, backoff: { type: 'fixed', delay: 1000 } };

/** Hands tasks to one region's workers, and waits for each to end. */
export class Dispatcher {
  readonly #queue;
  readonly #events;
  /** Wakes the task that waits for this job. */
  readonly #waiting = new Map<string, (receipt?: Receipt) => void>();
  #gathering: { tasks: Map<string, Task>; added: Promise<unknown> } | null = null;

  constructor(
    url: string,
    readonly region: string,
    private readonly stopped: AbortSignal,
  ) {
    this.#queue = openQueue<Task, Receipt>(taskQueue(region), url);
    this.#events = openEvents(taskQueue(region), url);
    this.#events.on('completed', ({ jobId, returnvalue }) => this.#waiting.get(jobId)?.(returnvalue));
    stopped.addEventListener('abort', () => {
      for (const wake of this.#waiting.values()) wake();
    });
  }

  async ready(): Promise<void> {
    await Promise.all([this.#queue.waitUntilReady(), this.#events.waitUntilReady()]);
  }

  workers(): Promise<number> {
    return this.#queue.getWorkersCount();
  }

  /**
   * `jobId` names the work, so a task left over from a killed command is waited for rather than
   * done twice at once. A restart can lose the event that brings its receipt, so the job itself is looked at too.
   */
  async perform(jobId: string, task: Task): Promise<Receipt> {
    try {
      for (let added = false; ; ) {
        const woken = this.#nextWake(jobId);
        try {
          if (this.stopped.aborted) await this.#queue.remove(jobId).catch(() => {});
          this.stopped.throwIfAborted();
          if (!added) await this.#add(jobId, task);
          added = true;
          const heard = await woken;
          const job = heard ? undefined : await this.#queue.getJob(jobId);
          if (job && !job.finishedOn) continue;
          const receipt = heard ?? job?.returnvalue;
          const own = receipt?.dispatchId === task.dispatchId ? receipt : undefined;
          // Work that is not done will be asked for again under the same id.
          if (!own || own.hold) await this.#queue.remove(jobId);
          if (own) return own;
          if (job && !receipt && job.data.dispatchId === task.dispatchId)
            throw new Pending('interrupted', `A worker failed: ${job.failedReason}`);
          added = false;
        } catch (error) {
          if (error instanceof Pending) throw error;
          await sleep(RETRY_MS, this.stopped);
        }
      }
    } finally {
      this.#waiting.get(jobId)?.();
      this.#waiting.delete(jobId);
    }
  }

  async close(): Promise<void> {
    await this.#queue.clean(KEPT_MS, 0, 'completed').catch(() => {});
    await Promise.allSettled([this.#events.close(), this.#queue.close()]);
  }

  #add(jobId: string, task: Task): Promise<unknown> {
    if (!this.#gathering) {
      const tasks = new Map<string, Task>();
      const jobs = () => [...tasks].map(([id, data]) => ({ name: data.do, data, opts: { jobId: id, ...JOB_OPTIONS } }));
      const added = sleep(GATHER_MS, this.stopped)
        .finally(() => {
          this.#gathering = null;
        })
        .then(() => this.#queue.addBulk(jobs()));
      this.#gathering = { tasks, added };
    }
    this.#gathering.tasks.set(jobId, task);
    return this.#gathering.added;
  }

  #nextWake(jobId: string): Promise<Receipt | undefined> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => resolve(undefined), SWEEP_MS);
      this.#waiting.set(jobId, (receipt) => {
        clearTimeout(timer);
        resolve(receipt);
      });
    });
  }
}
