import { Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { secureHeaders } from 'hono/secure-headers';
import { ownSiteOnly, signIn, tokenHolders } from './access.js';
import { faultHandler, NOTHING_HERE } from './api.js';
import { type Log, requestLog } from './log.js';
import { shell } from './shell.js';
import type { Snapshots } from './snapshots.js';

const LARGEST_BODY = 256 * 1024;
const [SELF, NONE] = [["'self'"], ["'none'"]];

export interface AppOptions {
  /** The store as it is now. */
  open(): Promise<Snapshots>;
  /** All under /api/runs. */
  api: Hono;
  token: string | undefined;
  log: Log;
  logRequests: boolean;
}

function guards(token: string | undefined): Hono {
  const routes = new Hono().use(
    bodyLimit({
      maxSize: LARGEST_BODY,
      onError: (context) => context.json({ error: `A body may have at most ${LARGEST_BODY / 1024} KB.` }, 413),
    }),
  );
  if (token !== undefined) routes.post('/session', signIn(token)).use(tokenHolders(token));
  return routes;
}

export function createApp(options: AppOptions): Hono {
  const { open, api, token, log } = options;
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
    .route('/api', guards(token))
    .route('/', api)
    .route('/', shell())
    .notFound((context) => context.json(NOTHING_HERE, 404))
    .onError(faultHandler(log));
}
