import { setTimeout as sleep } from 'node:timers/promises';
import type { PostgresCursor, PostgresPool, PostgresQueryResult } from 'kysely';
import type pg from 'pg';
import { codeOf } from '../core/errors.js';
import { beginWait } from '../core/waits.js';
import { isConnectionLost } from './driver.js';
import type { Health } from './health.js';

/** Our tables keep to a schema of their own, so the database can hold others. */
export const SCHEMA = 'searchproof';
/** How long a server may be away, as in a restart, before work stops. */
const OUTAGE_MS = 120_000;
export const RETRY_MS = 250;
const TOO_MANY_CONNECTIONS = '53300';

/** A pool that waits out a restart or a full server, and repeats a statement that the restart cut off outside a transaction. */
export function patientPool(pool: pg.Pool, health: Health): PostgresPool {
  const prepared = new WeakSet<pg.PoolClient>();
  // Once a wait has run out, the work that queued behind it does not wait as long again.
  let patientFrom = 0;
  const tryConnecting = async (): Promise<pg.PoolClient> => {
    for (const since = Date.now(); ; await sleep(RETRY_MS)) {
      let client: pg.PoolClient | undefined;
      try {
        client = await pool.connect();
        if (!prepared.has(client)) await client.on('error', () => {}).query(`set search_path to ${SCHEMA}`);
        prepared.add(client);
        return client;
      } catch (error) {
        client?.release(true);
        const passing = isConnectionLost(error) || codeOf(error) === TOO_MANY_CONNECTIONS;
        if (Date.now() - since > OUTAGE_MS) patientFrom = Date.now() + 5000;
        if (!passing || Date.now() < patientFrom) throw health.error('away', error);
      }
    }
  };
  const connect = (): Promise<pg.PoolClient> =>
    tryConnecting().finally(beginWait('the store, whose server does not answer'));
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
        health.allow(text);
        for (;;) {
          if (!client && inTransaction) throw new Error('Connection terminated in a transaction');
          client ??= await connect();
          try {
            const result = await client
              .query(text, [...parameters])
              .finally(beginWait('the store, which is busy or locked'));
            inTransaction ||= result.command === 'BEGIN';
            return { ...result, rowCount: result.rowCount ?? 0 };
          } catch (error) {
            if (!isConnectionLost(error)) throw health.explain(error);
            client.release(true);
            client = null;
          }
        }
      };
      return { query, release: () => client?.release() };
    },
  };
}
