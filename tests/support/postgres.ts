import { execFile } from 'node:child_process';
import { chmodSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { afterAll, beforeAll } from 'vitest';
import { describeWith } from './needs.js';

const DEBIAN = '/usr/lib/postgresql';
const debian = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, 'bin')) : [];
const BIN = [...process.env.PATH.split(delimiter), ...debian].find((folder) => existsSync(join(folder, 'initdb')));

export const describeWithPostgres = (name, body) => describeWith('Postgres', BIN !== undefined, name, body);

export async function freePort() {
  const server = createServer();
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** A real server of the suite's own, so that a test may restart it. */
export function ownPostgres() {
  let folder = '';
  let port = 0;
  let databases = 0;
  const run = (program, ...args) => {
    // Postgres refuses to run as root.
    const [first, ...rest] = [
      ...(process.getuid?.() === 0 ? ['runuser', '-u', 'nobody', '--'] : []),
      join(BIN, program),
      '-D',
      join(folder, 'data'),
      ...args,
    ];
    return promisify(execFile)(first, rest, { cwd: folder });
  };
  const control = (action) =>
    run(
      'pg_ctl',
      action,
      '-w',
      '-m',
      'fast',
      '-l',
      join(folder, 'log'),
      '-o',
      `-p ${port} -k ${folder} -h 127.0.0.1 -c fsync=off -c max_connections=200`,
    );
  const urlOf = (database) => `postgres://searchproof:store-password@127.0.0.1:${port}/${database}`;
  const query = async (url, text) => {
    const client = new pg.Client(url);
    await client.connect();
    return (await client.query(text).finally(() => client.end())).rows;
  };

  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'searchproof-pg-'));
    chmodSync(folder, 0o777);
    port = await freePort();
    await run('initdb', '-U', 'searchproof', '-A', 'trust', '-E', 'UTF8', '--no-sync');
    await control('start');
  });
  afterAll(async () => {
    await control('stop');
    rmSync(folder, { recursive: true, force: true });
  });
  return {
    query,
    restart: () => control('restart'),
    /** The URL of a new, empty database. */
    async database() {
      const name = `test${++databases}`;
      await query(urlOf('postgres'), `create database ${name}`);
      return urlOf(name);
    },
  };
}
