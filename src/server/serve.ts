import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { isIPv6 } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { codeOf, InputError, messageOf } from '../core/errors.js';
import { isPostgres, openStore } from '../store/store.js';
import { checkExposure } from './access.js';
import { createApp } from './app.js';
import { jsonLog } from './log.js';
import { Snapshots } from './snapshots.js';

/** How long requests under way may take to end when the server stops. */
const GRACE_MS = 2000;

export interface ServeOptions {
  /** A path or a URL. */
  store: string;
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
async function follow(location: string): Promise<() => Promise<Snapshots>> {
  const exists = (): boolean => isPostgres(location) || existsSync(location);
  const open = async (): Promise<Snapshots> => new Snapshots(await openStore(location, { create: false }));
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

/** Reads the latest run ahead of the first visitor. A fault in that shows when the run is asked for. */
async function warm(snapshots: Snapshots): Promise<unknown> {
  return snapshots.store.runs
    .find()
    .then(async (run) => (await snapshots.of(run)).index)
    .catch(() => {});
}

export async function serve(options: ServeOptions): Promise<Serving> {
  const { host, port, token, logRequests = false } = options;
  checkExposure(host, token);
  const open = await follow(options.store);
  const closeStore = (): Promise<void> =>
    open().then(
      ({ store }) => store.close(),
      () => {},
    );
  const log = jsonLog(options.writeLog, token === undefined ? [] : [token]);
  const app = createApp({ open, token, log, logRequests });
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(port, host), 'listening').catch(async (error: unknown) => {
    await closeStore();
    throw listenError(error, host, port);
  });
  await warm(await open());
  const address = server.address();
  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${typeof address === 'object' && address ? address.port : port}`,
    async close() {
      const impatience = setTimeout(() => server.closeAllConnections(), GRACE_MS);
      await once(server.close(), 'close');
      clearTimeout(impatience);
      await closeStore();
    },
  };
}
