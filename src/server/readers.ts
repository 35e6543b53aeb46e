import { Hono, type HonoRequest } from 'hono';
import { LRUCache } from 'lru-cache';
import type { Run } from '../core/run.js';
import { Thread } from '../core/thread.js';
import type { Store } from '../store/store.js';
import { runNamed } from './context.js';
import type { Log } from './log.js';
import type { Done, Task } from './reader.worker.js';
import type { Snapshots } from './snapshots.js';

/** A run with up to this many trials is read sooner than a thread starts. */
const MOST_TRIALS_INLINE = 2000;
/** Enough for the progress and the picks of all runs, and for both kinds of work on three. */
const MOST_THREADS = 8;

async function isLarge(store: Store, { id, design }: Run): Promise<boolean> {
  const { providers } = await store.runs.latestScoring(id);
  return design.queryIds.length * providers.length * design.repeats * design.regions.length > MOST_TRIALS_INLINE;
}

/**
 * Threads that answer the requests about large runs, so that none holds up the server. Each run has one for its
 * reports and one for its queries and grading, which therefore go on while a report is worked out.
 */
export class Readers {
  readonly #closing = new Set<Promise<void>>();
  readonly #threads = new LRUCache<string, Thread<Task, Done>>({
    max: MOST_THREADS,
    memoMethod: () => new Thread('reader'),
    dispose: (thread) => {
      const end = (): Promise<void> => thread.close();
      this.#closing.add(thread.ask(null).then(end, end));
    },
  });

  constructor(
    private readonly location: string,
    private readonly open: () => Promise<Snapshots>,
    private readonly log: Log,
  ) {}

  /** Takes the requests that could be slow, and passes the others on. */
  routes(): Hono {
    return new Hono()
      .get('/api/runs', async ({ req }, next) => {
        const { store } = await this.open();
        for (const run of await store.runs.list()) if (await isLarge(store, run)) return this.#ask('progress', req);
        return next();
      })
      .all('/api/runs/:run/:view/*', async ({ req }, next) => {
        const { store } = await this.open();
        const [run, view] = [await runNamed(store, req.param('run')), req.param('view')];
        if (['exchanges', 'state'].includes(view) || !(await isLarge(store, run))) return next();
        const work = ['queries', 'query', 'review'].includes(view) ? 'queries' : 'reports';
        return this.#ask(['progress', 'picks'].includes(view) ? view : `${run.id} ${work}`, req);
      });
  }

  async close(): Promise<void> {
    this.#threads.clear();
    await Promise.all(this.#closing);
  }

  async #ask(name: string, request: HonoRequest): Promise<Response> {
    const { url, method } = request;
    const sent = method === 'POST' ? await request.arrayBuffer() : undefined;
    const { decision } = await this.open();
    const task = {
      store: this.location,
      decision,
      url,
      method,
      type: request.header('content-type') ?? '',
      body: sent,
    };
    const { body, logged, ...head } = await this.#threads
      .memo(name)
      .ask(task)
      .catch((error: unknown) => {
        // The next request gets a new thread.
        this.#threads.delete(name);
        throw error;
      });
    for (const entry of logged) this.log(...entry);
    return new Response(body, head);
  }
}
