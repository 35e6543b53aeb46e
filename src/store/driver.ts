import type { Compilable, Kysely } from 'kysely';
import { codeOf, messageOf, StoreError } from '../core/errors.js';
import type { Health } from './health.js';
import type { Tables } from './schema.js';

export type Database = Kysely<Tables>;
export type Unlock = () => Promise<void>;
/** The statement that inserts these rows. Its only parameters are their values, and no value is undefined. */
export type Insert<Row> = (db: Database, rows: Row[]) => Compilable;

/** Keeps a statement well under either database's limit on parameters. */
export const ROWS_PER_STATEMENT = 200;
const DEADLOCK = '40P01';

/** The little that differs between the databases. */
export interface Driver {
  db: Database;
  health: Health;
  bytesType: 'blob' | 'bytea';
  /** The format version, or 0 if the store is empty. */
  storedVersion(): Promise<number>;
  /** Runs `migrate` with the stored version, alone and in one transaction, then stores `version`. */
  upgrade(version: number, migrate: (db: Database, from: number) => Promise<void>): Promise<void>;
  /** Inserts any number of rows, in the way that is quickest here. `transaction` must be one. */
  insertRows<Row extends object>(transaction: Database, insert: Insert<Row>, rows: Row[]): Promise<void>;
  /** Gives free space back to the system. `much`: enough of the store is free to be worth rewriting the rest. */
  shrink(much: boolean): Promise<void>;
  /** Takes a lock that ends with its process; null if another holds it. */
  tryLock(name: string): Promise<Unlock | null>;
  /** Whether any process holds that lock. Asking never makes `tryLock` fail. */
  isLocked(name: string): Promise<boolean>;
  close(): Promise<void>;
}

/** Whether an error means that the database server went away, or is not back yet. */
export function isConnectionLost(error: unknown): boolean {
  return (
    /^(08|57P0|ECONN|EPIPE|ETIMEDOUT)/.test(codeOf(error) ?? '') ||
    /connection (terminated|error)/i.test(messageOf(error))
  );
}

/** Runs `work` in a transaction, and again if it lost its connection or a deadlock. So it must be harmless to commit twice. */
export async function atomically<T>(db: Database, work: (db: Database) => Promise<T>): Promise<T> {
  if (db.isTransaction) return work(db);
  for (;;) {
    let cause: unknown;
    try {
      return await db.transaction().execute((transaction) =>
        work(transaction).catch((error: unknown) => {
          // The rollback may fail too, which would hide why.
          cause = error;
          throw error;
        }),
      );
    } catch (error) {
      cause ??= error;
      if (cause instanceof StoreError || !(isConnectionLost(cause) || codeOf(cause) === DEADLOCK)) throw cause;
    }
  }
}
