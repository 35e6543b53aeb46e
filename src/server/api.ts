import { type ErrorHandler, Hono } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { InputError, messageOf, StoreError } from '../core/errors.js';
import { type Env, runNamed } from './context.js';
import type { Log } from './log.js';
import { changeRoutes } from './routes/changes.js';
import { exchangeRoutes } from './routes/exchanges.js';
import { queryRoutes } from './routes/queries.js';
import { reviewRoutes } from './routes/review.js';
import { listRoutes, runRoutes } from './routes/runs.js';
import type { Snapshots } from './snapshots.js';

export const NOTHING_HERE = { error: 'There is nothing at this address.' };

/** A user's mistake is told to the user. Any other fault goes to the log. */
export function faultHandler(log: Log): ErrorHandler {
  return (error, context) => {
    if (error instanceof HTTPException) return context.json({ error: error.message }, error.status);
    if (error instanceof InputError) return context.json({ error: error.message }, 400);
    log('error', 'failure', { message: messageOf(error), stack: error.stack });
    if (error instanceof StoreError) return context.json({ error: error.message }, 503);
    return context.json({ error: 'The server could not do this. Its log says why.' }, 500);
  };
}

/** The routes that read and write the store. They answer alike in the server's own thread and in a reader's. */
export function storeApi(open: () => Promise<Snapshots>, log: Log): Hono<Env> {
  return new Hono<Env>()
    .basePath('/api/runs')
    .use(async (context, next) => {
      const snapshots = await open();
      context.set('snapshots', snapshots);
      context.set('store', snapshots.store);
      context.header('cache-control', 'no-store');
      await next();
    })
    .route('/', listRoutes)
    .use('/:run/*', async (context, next) => {
      context.set('run', await runNamed(context.var.store, context.req.param('run')));
      await next();
    })
    .route('/:run', runRoutes)
    .route('/:run', queryRoutes)
    .route('/:run/changes', changeRoutes)
    .route('/:run/exchanges', exchangeRoutes)
    .route('/:run/review', reviewRoutes)
    .notFound((context) => context.json(NOTHING_HERE, 404))
    .onError(faultHandler(log));
}
