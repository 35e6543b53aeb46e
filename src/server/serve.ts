import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { isIPv6 } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Decision } from '../config/decision.js';
import { codeOf, InputError, messageOf } from '../core/errors.js';
import { isPostgres, openStore } from '../store/store.js';
import { checkExposure } from './access.js';
import { faultHandler, storeApi } from './api.js';
import { createApp } from './app.js';
import { jsonLog } from './log.js';
import { Readers } from './readers.js';
import { Snapshots } from './snapshots.js';

/** How long requests under way may take to end when the server stops. */
const GRACE_MS = 2000;

export interface ServeOptions {
  /** A path or a URL. */
  store: string;
  /** What verdicts follow, unless a request says otherwise. */
  decision?: Decision;
  host: string;
  port: number;
  token?: string;
  logRequests?: boolean;
  writeLog(line: string): void;
}

export interface Serving {
  url: string;
  close(): Promise<void>;
}

/** A store that does not exist yet reads as empty, until a run makes it. */
async function follow({ store: location, decision }: ServeOptions): Promise<() => Promise<Snapshots>> {
  const exists = (): boolean => isPostgres(location) || existsSync(location);
  const open = async (): Promise<Snapshots> => new Snapshots(await openStore(location, { create: false }), decision);
  let found = exists();
  let current = Promise.resolve(await open());
  return () => {
    if (found || !exists()) return current;
    found = true;
    const empty = current;
    current = open().catch((error: unknown) => {
      [found, current] = [false, empty];
      throw error;
    });
    return current;
  };
}

function listenError(error: unknown, host: string, port: number): InputError {
  if (codeOf(error) === 'EADDRINUSE')
    return new InputError(`Port ${port} is in use. Choose another with --port, or any free one with --port 0.`);
  return new InputError(`Cannot listen on ${host}, port ${port}: ${messageOf(error)}. Check --host and --port.`);
}

export async function serve(options: ServeOptions): Promise<Serving> {
  const { host, port, token, logRequests = false } = options;
  checkExposure(host, token);
  const open = await follow(options);
  const closeStore = (): Promise<void> =>
    open().then(
      ({ store }) => store.close(),
      () => {},
    );
  const log = jsonLog(options.writeLog, token === undefined ? [] : [token]);
  const readers = new Readers(options.store, open, log);
  const api = readers.routes().route('/', storeApi(open, log)).onError(faultHandler(log));
  const app = createApp({ open, api, token, log, logRequests });
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, host), 'listening').catch(async (error: unknown) => {
    await closeStore();
    throw listenError(error, host, port);
  });
  // The latest run is read ahead of the first visitor. A fault in that shows when the run is asked for.
  await Promise.all(['queries', 'progress'].map((view) => api.request(`/api/runs/latest/${view}`)));
  const address = server.address();
  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${typeof address === 'object' && address ? address.port : port}`,
    async close() {
      const impatience = setTimeout(() => server.closeAllConnections(), GRACE_MS);
      await once(server.close(), 'close');
      clearTimeout(impatience);
      await readers.close();
      await closeStore();
    },
  };
}
