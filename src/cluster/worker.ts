import { once } from 'node:events';
import { findStore } from '../config/config.js';
import { type Place, readSource } from '../config/source.js';
import { memo } from '../core/collections.js';
import { InputError, messageOf, Pending } from '../core/errors.js';
import type { Hold } from '../engine/controls.js';
import { isCredentialName, Redactor } from '../http/redact.js';
import { withStore } from '../store/store.js';
import { isOver, openPost, type Post, type Workplace } from './post.js';
import { openWorker, type Receipt, requirePostgres, SCHEDULE_QUEUE, type Task, taskQueue } from './queues.js';
import { fireSchedule, type Log } from './scheduled.js';

export interface WorkerOptions extends Place {
  region?: string;
  /** How many tasks it works on at once. */
  concurrency: number;
  log: Log;
  /** Drains: tasks under way are finished, and no other is taken. */
  signal: AbortSignal;
  /** Called once it takes tasks, with a test of whether it can reach the store. */
  onReady?: (healthy: () => Promise<boolean>) => Promise<void> | undefined;
}

const SWEEP_MS = 1000;
/** A post that nobody used for this long is closed: its command may have been killed. */
const IDLE_MS = 600_000;
const SCHEDULES_AT_ONCE = 8;

async function doTask({ executor, queries }: Post, task: Task): Promise<Hold | undefined> {
  if (task.do === 'prepare') return executor.prepare();
  const query = queries.get(task.do === 'pool' ? task.queryId : task.key.queryId);
  if (!query) throw new Error('The run has no such query.');
  return task.do === 'pool' ? executor.pool(query) : (await executor.trial(task.key, query)).hold;
}

/** The posts that a worker holds, opened by their first task and closed when their command is over. */
class Posts {
  readonly #open = new Map<string, { task: Task; post: Promise<Post>; busy: number; usedAt: number }>();

  constructor(
    private readonly place: Workplace,
    private readonly log: Log,
  ) {}

  async handle(task: Task): Promise<Receipt> {
    const { runId, dispatchId } = task;
    const entry = memo(this.#open, dispatchId, () => {
      this.log('info', 'run_joined', { run: runId });
      return { task, post: openPost(this.place, task), busy: 0, usedAt: 0 };
    });
    entry.busy++;
    try {
      const post = await entry.post;
      const hold = await doTask(post, task).catch((error: unknown) => {
        throw new Error(post.session.redactor.text(messageOf(error)));
      });
      if (hold) this.log('warn', 'task_left_pending', { run: runId, ...hold });
      return { dispatchId, hold };
    } catch (error) {
      this.log('error', 'task_failed', { run: runId, message: messageOf(error) });
      if (error instanceof InputError)
        return {
          dispatchId,
          hold: { reason: 'not_collected', message: `A worker cannot take part: ${error.message}` },
        };
      await entry.post.catch(() => this.#open.delete(dispatchId));
      throw error;
    } finally {
      entry.busy--;
      entry.usedAt = Date.now();
    }
  }

  async sweep(all = false): Promise<void> {
    for (const [dispatchId, entry] of this.#open) {
      const idle = entry.busy === 0 && Date.now() - entry.usedAt > IDLE_MS;
      if (!all && !idle && !(await isOver(this.place.store, entry.task))) continue;
      const post = await entry.post.catch(() => undefined);
      post?.session.stop(new Pending('interrupted', 'The run has stopped.'));
      if (entry.busy > 0 || !this.#open.delete(dispatchId)) continue;
      await post?.session.close();
      this.log('info', 'run_left', { run: entry.task.runId });
    }
  }
}

/** Takes trials and scheduled runs from the store's queues until it is told to drain. */
export async function work({ region, concurrency, signal, onReady, ...options }: WorkerOptions): Promise<void> {
  const [url, { env, folder }] = await Promise.all([findStore(options), readSource(options)]);
  requirePostgres(url, 'A worker');
  const redactor = new Redactor();
  for (const [name, value] of Object.entries(env)) if (isCredentialName(name)) redactor.add(value);
  const log: Log = (level, event, fields) =>
    options.log(level, event, JSON.parse(redactor.text(JSON.stringify(fields ?? {}))));

  await withStore(url, { create: true }, async (store) => {
    const place = { store, url, env, folder, redactor };
    const posts = new Posts(place, log);
    const tasks = [...new Set(['', region ?? ''])].map((name) =>
      openWorker<Task, Receipt>(taskQueue(name), url, concurrency, ({ data }) => posts.handle(data)),
    );
    const schedules = openWorker<{ name: string }, void>(SCHEDULE_QUEUE, url, SCHEDULES_AT_ONCE, (job) =>
      fireSchedule(place, job, log, signal),
    );
    const workers = [...tasks, schedules];
    for (const worker of workers)
      worker.on('error', (error) => log('warn', 'queue_error', { message: messageOf(error) }));
    await Promise.all(workers.map((worker) => worker.waitUntilReady()));
    const sweeping = setInterval(
      () => posts.sweep().catch((error) => log('warn', 'store_error', { message: messageOf(error) })),
      SWEEP_MS,
    );
    try {
      await onReady?.(() => store.reachable());
      log('info', 'ready', { region: region ?? null, concurrency });
      if (!signal.aborted) await once(signal, 'abort');
      log('info', 'draining');
    } finally {
      await Promise.all(workers.map((worker) => worker.close()));
      clearInterval(sweeping);
      await posts.sweep(true);
    }
    log('info', 'stopped');
  });
}
