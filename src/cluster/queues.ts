import { createPostgresBackend, type PostgresQueueBackend, type Processor, Queue, QueueEvents, Worker } from 'bullmq';
import { InputError } from '../core/errors.js';
import { digest } from '../core/json.js';
import type { TrialKey } from '../core/trial.js';
import type { Hold } from '../engine/controls.js';
import { isPostgres } from '../store/store.js';

/** A job carries ids only. Its settings are in the store, and its keys in the worker's environment. */
export type Task = { runId: string; dispatchId: string } & (
  | { do: 'prepare' }
  | { do: 'trial'; key: TrialKey }
  | { do: 'pool'; queryId: string }
);

export interface Receipt {
  dispatchId: string;
  hold?: Hold;
}

export const SCHEDULE_QUEUE = 'schedules';

/** Every worker takes the tasks that name no region. */
export function taskQueue(region: string): string {
  return region === '' ? 'tasks' : `tasks-${digest(region, 12)}`;
}

export function requirePostgres(store: string, what: string): void {
  if (!isPostgres(store))
    throw new InputError(
      `${what} needs a store that all machines share. Set "store" in searchproof.yaml, or --store, to a postgres:// URL.`,
    );
}

const connectionTo = (url: string) => ({ connectionString: url, schema: 'searchproof_jobs', migrate: true, max: 4 });

/** A lost connection is retried by BullMQ itself, and must not end the process. */
const ignore = (): void => {};

export function openQueue<Data, Result>(name: string, url: string) {
  const queue = new Queue<
    Data,
    Result,
    string,
    Data,
    Result,
    string,
    PostgresQueueBackend,
    ReturnType<typeof connectionTo>
  >(name, { connection: connectionTo(url) }, createPostgresBackend);
  return queue.on('error', ignore);
}

export function openEvents(name: string, url: string) {
  return new QueueEvents<Receipt, PostgresQueueBackend, ReturnType<typeof connectionTo>>(
    name,
    { connection: connectionTo(url) },
    createPostgresBackend,
  ).on('error', ignore);
}

export function openWorker<Data, Result>(
  name: string,
  url: string,
  concurrency: number,
  process: Processor<Data, Result>,
) {
  // A killed worker's jobs go to another within about 15 seconds, however often that happens.
  const recovery = {
    lockDuration: 10_000,
    stalledInterval: 3000,
    maxStalledCount: 1000,
    runRetryDelay: 500,
    drainDelay: 2,
  };
  return new Worker(name, process, { connection: connectionTo(url), concurrency, ...recovery }, createPostgresBackend);
}
