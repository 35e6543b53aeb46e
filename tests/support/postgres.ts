import pg from 'pg';
import { afterAll, beforeAll } from 'vitest';
import { freePort, postgresInstalled, startPostgres } from '../cluster/postgres-server.mjs';
import { describeWith } from './needs.js';

export { freePort };

export const describeWithPostgres = (name, body) => describeWith('Postgres', postgresInstalled, name, body);

async function query(url, text) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(text).finally(() => client.end())).rows;
}

/** A real server of the suite's own, so that a test may restart it. */
export function ownPostgres() {
  let server = null;
  let databases = 0;
  beforeAll(async () => {
    server = await startPostgres();
  });
  afterAll(() => server?.stop());
  return {
    query,
    restart: () => server.restart(),
    /** The URL of a new, empty database. */
    async database() {
      const name = `test${++databases}`;
      await query(server.urlOf('postgres'), `create database ${name}`);
      return server.urlOf(name);
    },
  };
}
