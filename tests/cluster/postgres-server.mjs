// A throwaway PostgreSQL server on loopback, for the tests and the benchmark.
import { execFile } from 'node:child_process';
import { chmodSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';

const DEBIAN = '/usr/lib/postgresql';
const debian = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, 'bin')) : [];
const BIN = [...process.env.PATH.split(delimiter), ...debian].find((folder) => existsSync(join(folder, 'initdb')));

export const postgresInstalled = BIN !== undefined;

export async function freePort() {
  const server = createServer();
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** With `fsync`, commits wait for the disk as they do on a real server. */
export async function startPostgres({ fsync = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'searchproof-pg-'));
  chmodSync(folder, 0o777);
  const port = await freePort();
  const run = (program, ...args) => {
    // Postgres refuses to run as root.
    const unprivileged = process.getuid?.() === 0 ? ['runuser', '-u', 'nobody', '--'] : [];
    const [first, ...rest] = [...unprivileged, join(BIN, program), '-D', join(folder, 'data'), ...args];
    return promisify(execFile)(first, rest, { cwd: folder });
  };
  const options = `-p ${port} -k ${folder} -h 127.0.0.1 -c fsync=${fsync}`;
  const control = (action) => run('pg_ctl', action, '-w', '-m', 'fast', '-l', join(folder, 'log'), '-o', options);
  await run('initdb', '-U', 'searchproof', '-A', 'trust', '-E', 'UTF8', '--no-sync');
  await control('start');
  return {
    urlOf: (database) => `postgres://searchproof:store-password@127.0.0.1:${port}/${database}`,
    restart: () => control('restart'),
    async stop() {
      await control('stop');
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
