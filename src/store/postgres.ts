import { setTimeout as sleep } from 'node:timers/promises';
import { Kysely, PostgresDialect, sql } from 'kysely';
import pg from 'pg';
import { chunks } from '../core/collections.js';
import { InputError, messageOf } from '../core/errors.js';
import { type Database, type Driver, ROWS_PER_STATEMENT, type Unlock } from './driver.js';
import { Health } from './health.js';
import { patientPool, RETRY_MS, SCHEMA } from './postgres-pool.js';
import type { Tables } from './schema.js';

/** By default the server would keep the locks of a machine that lost power for two hours. */
const NOTICE_A_LOST_MACHINE =
  'set tcp_keepalives_idle = 20; set tcp_keepalives_interval = 5; set tcp_keepalives_count = 4';

/** A URL without its password and parameters, for messages. */
function labelOf(url: string): string {
  return url.replace(/^(\w+:\/\/[^:/@]*):.*@/, '$1@').replace(/\?.*$/, '');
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

async function versionIn(db: Database): Promise<number> {
  const found = await sql`select 1 from pg_tables where schemaname = ${SCHEMA} and tablename = 'store_format'`.execute(
    db,
  );
  if (found.rows.length === 0) return 0;
  return (await sql<{ version: number }>`select version from store_format`.execute(db)).rows[0]?.version ?? 0;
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
  const health = new Health(
    label,
    () =>
      'restore a backup, or export the runs that still read with "searchproof export RUN --format bundle -o FOLDER" and import them into another store',
  );
  const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool: patientPool(pool, health) }) });
  return {
    db,
    health,
    bytesType: 'bytea',
    storedVersion: () => versionIn(db),
    upgrade: (version, migrate) =>
      db.transaction().execute(async (transaction) => {
        await sql`select pg_advisory_xact_lock(hashtextextended(${`${SCHEMA} migration`}, 0))`.execute(transaction);
        const from = await versionIn(transaction);
        if (from === 0) {
          await sql.raw(`create schema if not exists ${SCHEMA}`).execute(transaction);
          await sql`create table store_format as select 0 as version`.execute(transaction);
        }
        await migrate(transaction, from);
        await sql`update store_format set version = ${version}`.execute(transaction);
      }),
    async insertRows(transaction, insert, rows) {
      for (const some of chunks(rows, ROWS_PER_STATEMENT))
        await transaction.executeQuery(insert(transaction, some).compile());
    },
    // A rewrite holds up every other user of the tables, so a little space is only marked for use again.
    async shrink(much) {
      await sql.raw(`vacuum ${much ? 'full' : ''} texts, exchanges, trials, intents`).execute(db);
    },
    tryLock: (name) =>
      tryAdvisoryLock(url, name).catch((error: unknown) => Promise.reject(health.error('away', error))),
    // The view gives a lock's key in two halves.
    async isLocked(name) {
      const { rows } = await sql`select 1 from pg_locks
        where locktype = 'advisory' and objsubid = 1 and granted
        and database = (select oid from pg_database where datname = current_database())
        and (classid::bigint << 32 | objid::bigint) = hashtextextended(${`${SCHEMA} ${name}`}, 0)`.execute(db);
      return rows.length > 0;
    },
    close: () => db.destroy(),
  };
}
