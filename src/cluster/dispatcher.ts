import { Pending } from '../core/errors.js';
import { sleep } from '../http/semaphore.js';
import { openEvents, openQueue, type Receipt, type Task, taskQueue } from './queues.js';

const SWEEP_MS = 2000;
const RETRY_MS = 500;
const JOB_OPTIONS = { attempts: 5, backoff: { type: 'fixed', delay: 1000 } };

/** Hands tasks to one region's workers, and waits for each to end. */
export class Dispatcher {
  readonly #queue;
  readonly #events;
  /** Wakes the task that waits for this job. */
  readonly #waiting = new Map<string, () => void>();

  constructor(
    url: string,
    readonly region: string,
    private readonly stopped: AbortSignal,
  ) {
    this.#queue = openQueue<Task, Receipt>(taskQueue(region), url);
    this.#events = openEvents(taskQueue(region), url);
    this.#events.on('completed', ({ jobId }) => this.#waiting.get(jobId)?.());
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
   * done twice at once. Events only hasten the wait; the job's own state decides, as it outlives a restart.
   */
  async perform(jobId: string, task: Task): Promise<Receipt> {
    try {
      for (let added = false; ; ) {
        const woken = this.#nextWake(jobId);
        try {
          if (this.stopped.aborted) await this.#queue.remove(jobId).catch(() => {});
          this.stopped.throwIfAborted();
          if (!added) await this.#queue.add(task.do, task, { jobId, ...JOB_OPTIONS });
          added = true;
          await woken;
          const job = await this.#queue.getJob(jobId);
          if (job && !job.finishedOn) continue;
          await job?.remove();
          if (job?.returnvalue?.dispatchId === task.dispatchId) return job.returnvalue;
          if (job && !job.returnvalue && job.data.dispatchId === task.dispatchId)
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
    await Promise.allSettled([this.#events.close(), this.#queue.close()]);
  }

  #nextWake(jobId: string): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, SWEEP_MS);
      this.#waiting.set(jobId, () => {
        clearTimeout(timer);
        resolve();
      });
    });
  }
}
