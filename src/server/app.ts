import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { HTTPException } from 'hono/http-exception';
import { secureHeaders } from 'hono/secure-headers';
import { InputError, messageOf } from '../core/errors.js';
import { ownSiteOnly, signIn, tokenHolders } from './access.js';
import { type Env, missing } from './context.js';
import { type Log, requestLog } from './log.js';
import { changeRoutes } from './routes/changes.js';
import { exchangeRoutes } from './routes/exchanges.js';
import { queryRoutes } from './routes/queries.js';
import { reviewRoutes } from './routes/review.js';
import { listRoutes, runRoutes } from './routes/runs.js';
import { shell } from './shell.js';
import type { Snapshots } from './snapshots.js';

const LARGEST_BODY = 256 * 1024;
const [SELF, NONE] = [["'self'"], ["'none'"]];

export interface AppOptions {
  /** The store as it is now. */
  open(): Promise<Snapshots>;
  token: string | undefined;
  log: Log;
  logRequests: boolean;
}

function api({ open, token }: AppOptions): Hono<Env> {
  const routes = new Hono<Env>().use(
    bodyLimit({
      maxSize: LARGEST_BODY,
      onError: (context) => context.json({ error: `A body may have at most ${LARGEST_BODY / 1024} KB.` }, 413),
    }),
  );
  if (token !== undefined) routes.post('/session', signIn(token)).use(tokenHolders(token));
  return routes
    .use(async (context, next) => {
      const snapshots = await open();
      context.set('snapshots', snapshots);
      context.set('store', snapshots.store);
      context.header('cache-control', 'no-store');
      await next();
    })
    .route('/runs', listRoutes)
    .use('/runs/:run/*', async (context, next) => {
      const run = await context.var.store.runs.find(context.req.param('run')).catch((error: unknown) => {
        throw error instanceof InputError ? missing(error.message) : error;
      });
      context.set('run', run);
      await next();
    })
    .route('/runs/:run', runRoutes)
    .route('/runs/:run', queryRoutes)
    .route('/runs/:run/changes', changeRoutes)
    .route('/runs/:run/exchanges', exchangeRoutes)
    .route('/runs/:run/review', reviewRoutes);
}

export function createApp(options: AppOptions): Hono {
  const { open, token, log } = options;
  const app = new Hono();
  if (options.logRequests) app.use(requestLog(log));
  return app
    .use(
      secureHeaders({
        contentSecurityPolicy: {
          defaultSrc: NONE,
          scriptSrc: SELF,
          styleSrc: SELF,
          connectSrc: SELF,
          imgSrc: ['data:'],
          baseUri: NONE,
          formAction: NONE,
          frameAncestors: NONE,
        },
        // With no referrer at all, browsers may send a POST's origin as "null".
        referrerPolicy: 'same-origin',
        strictTransportSecurity: false,
        crossOriginOpenerPolicy: false,
        originAgentCluster: false,
      }),
      ownSiteOnly(token),
    )
    .get('/healthz', (context) => context.json({ status: 'ok' }))
    .get('/readyz', async (context) => {
      const ready = await open().then(
        ({ store }) => store.reachable(),
        () => false,
      );
      return ready ? context.json({ status: 'ok' }) : context.json({ status: 'unavailable' }, 503);
    })
    .route('/api', api(options))
    .route('/', shell())
    .notFound((context) => context.json({ error: 'There is nothing at this address.' }, 404))
    .onError((error, context) => {
      if (error instanceof HTTPException) return context.json({ error: error.message }, error.status);
      if (error instanceof InputError) return context.json({ error: error.message }, 400);
      log('error', 'failure', { message: messageOf(error), stack: error.stack });
      return context.json({ error: 'The server could not do this. Its log says why.' }, 500);
    });
}
