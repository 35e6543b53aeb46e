import { setTimeout as sleep } from 'node:timers/promises';
import { Kysely, type PostgresCursor, PostgresDialect, type PostgresPool, type PostgresQueryResult, sql } from 'kysely';
import pg from 'pg';
import { chunks } from '../core/collections.js';
import { codeOf, InputError, messageOf, StoreError } from '../core/errors.js';
import { type Driver, isConnectionLost, ROWS_PER_STATEMENT, type Unlock } from './driver.js';
import type { Tables } from './schema.js';

/** Our tables keep to a schema of their own, so the database can hold others. */
const SCHEMA = 'searchproof';
/** How long a server may be away, as in a restart, before work stops. */
const OUTAGE_MS = 120_000;
const RETRY_MS = 250;
const TOO_MANY_CONNECTIONS = '53300';
/** By default the server would keep the locks of a machine that lost power for two hours. */
const NOTICE_A_LOST_MACHINE =
  'set tcp_keepalives_idle = 20; set tcp_keepalives_interval = 5; set tcp_keepalives_count = 4';

/** A URL without its password and parameters, for messages. */
function labelOf(url: string): string {
  return url.replace(/^(\w+:\/\/[^:/@]*):.*@/, '$1@').replace(/\?.*$/, '');
}

/** A pool that waits out a restart or a full server, and repeats a statement that the restart cut off outside a transaction. */
function patientPool(pool: pg.Pool, label: string): PostgresPool {
  const prepared = new WeakSet<pg.PoolClient>();
  const connect = async (): Promise<pg.PoolClient> => {
    for (const giveUpAt = Date.now() + OUTAGE_MS; ; await sleep(RETRY_MS)) {
      let client: pg.PoolClient | undefined;
      try {
        client = await pool.connect();
        if (!prepared.has(client)) await client.on('error', () => {}).query(`set search_path to ${SCHEMA}`);
        prepared.add(client);
        return client;
      } catch (error) {
        client?.release(true);
        const passing = isConnectionLost(error) || codeOf(error) === TOO_MANY_CONNECTIONS;
        if (!passing || Date.now() > giveUpAt)
          throw new StoreError(`Lost the connection to ${label}: ${messageOf(error)}.`);
      }
    }
  };
  return {
    end: () => pool.end(),
    async connect() {
      let client: pg.PoolClient | null = await connect();
      let inTransaction = false;
      function query<R>(text: string, parameters: readonly unknown[]): Promise<PostgresQueryResult<R>>;
      function query<R>(cursor: PostgresCursor<R>): PostgresCursor<R>;
      function query(text: string | PostgresCursor<unknown>, parameters: readonly unknown[] = []): unknown {
        if (typeof text !== 'string') throw new Error('The store opens no cursors.');
        return send(text, parameters);
      }
      const send = async (text: string, parameters: readonly unknown[]): Promise<pg.QueryResult> => {
        for (;;) {
          if (!client && inTransaction) throw new Error('Connection terminated in a transaction');
          client ??= await connect();
          try {
            const result = await client.query(text, [...parameters]);
            inTransaction ||= result.command === 'BEGIN';
            return { ...result, rowCount: result.rowCount ?? 0 };
          } catch (error) {
            if (!isConnectionLost(error)) throw error;
            client.release(true);
            client = null;
          }
        }
      };
      return { query, release: () => client?.release() };
    },
  };
}

/** An advisory lock on a connection of its own. The server frees it when that connection ends; after a restart it is taken again. */
async function tryAdvisoryLock(url: string, name: string): Promise<Unlock | null> {
  let client: pg.Client | undefined;
  let held = true;
  const take = async (): Promise<boolean> => {
    const next = new pg.Client({ connectionString: url, keepAlive: true });
    client = next.on('error', () => {});
    await next.connect();
    await next.query(NOTICE_A_LOST_MACHINE);
    const { rows } = await next.query('select pg_try_advisory_lock(hashtextextended($1, 0)) as taken', [
      `${SCHEMA} ${name}`,
    ]);
    if (rows[0].taken && held) next.once('end', retake);
    else await next.end();
    return rows[0].taken;
  };
  const retake = async (): Promise<void> => {
    while (held && !(await take().catch(() => false))) await sleep(RETRY_MS);
  };
  if (!(await take())) return null;
  return async () => {
    held = false;
    await client?.end().catch(() => {});
  };
}

export async function openPostgres(url: string): Promise<Driver> {
  const label = labelOf(url);
  const pool = new pg.Pool({ connectionString: url, max: 5, keepAlive: true, connectionTimeoutMillis: 30_000 }).on(
    'error',
    () => {},
  );
  try {
    await pool.query('select 1');
  } catch (error) {
    await pool.end();
    throw new InputError({
      file: label,
      message: `Cannot connect to this store: ${messageOf(error)}.`,
      fix: 'Check the address, the password, and that the server runs.',
    });
  }
  const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool: patientPool(pool, label) }) });
  return {
    db,
    label,
    bytesType: 'bytea',
    upgrade: (version, migrate) =>
      db.transaction().execute(async (transaction) => {
        await sql`select pg_advisory_xact_lock(hashtextextended(${`${SCHEMA} migration`}, 0))`.execute(transaction);
        const found = await sql<{ name: string | null }>`select to_regclass('store_format') as name`.execute(
          transaction,
        );
        if (!found.rows[0]?.name) {
          await sql.raw(`create schema if not exists ${SCHEMA}`).execute(transaction);
          await sql`create table store_format as select 0 as version`.execute(transaction);
        }
        const { rows } = await sql<{ version: number }>`select version from store_format`.execute(transaction);
        if (rows[0]?.version === version) return;
        await migrate(transaction, rows[0]?.version ?? 0);
        await sql`update store_format set version = ${version}`.execute(transaction);
      }),
    async insertRows(transaction, insert, rows) {
      for (const some of chunks(rows, ROWS_PER_STATEMENT))
        await transaction.executeQuery(insert(transaction, some).compile());
    },
    tryLock: (name) => tryAdvisoryLock(url, name),
    close: () => db.destroy(),
  };
}
