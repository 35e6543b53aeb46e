import type { Compilable, Kysely } from 'kysely';
import { codeOf, messageOf, StoreError } from '../core/errors.js';
import type { Tables } from './schema.js';

export type Database = Kysely<Tables>;
export type Unlock = () => Promise<void>;
/** The statement that inserts these rows. Its only parameters are their values, and no value is undefined. */
export type Insert<Row> = (db: Database, rows: Row[]) => Compilable;

/** Keeps a statement well under either database's limit on parameters. */
export const ROWS_PER_STATEMENT = 200;

/** The little that differs between the databases. */
export interface Driver {
  db: Database;
  /** For messages. It holds no password. */
  label: string;
  bytesType: 'blob' | 'bytea';
  /** Runs `migrate` with the stored format version (0 if empty), alone and in one transaction, then stores `version`. */
  upgrade(version: number, migrate: (db: Database, from: number) => Promise<void>): Promise<void>;
  /** Inserts any number of rows, in the way that is quickest here. `transaction` must be one. */
  insertRows<Row extends object>(transaction: Database, insert: Insert<Row>, rows: Row[]): Promise<void>;
  /** Takes a lock that ends with its process; null if another holds it. */
  tryLock(name: string): Promise<Unlock | null>;
  close(): Promise<void>;
}

/** Whether an error means that the database server went away, or is not back yet. */
export function isConnectionLost(error: unknown): boolean {
  return (
    /^(08|57P0|ECONN|EPIPE|ETIMEDOUT)/.test(codeOf(error) ?? '') ||
    /connection (terminated|error)/i.test(messageOf(error))
  );
}

/** Runs `work` in a transaction, and again if the connection was lost in it. So it must be harmless to commit twice. */
export async function atomically<T>(db: Database, work: (db: Database) => Promise<T>): Promise<T> {
  if (db.isTransaction) return work(db);
  for (;;) {
    let cause: unknown;
    try {
      return await db.transaction().execute((transaction) =>
        work(transaction).catch((error: unknown) => {
          // A full disk has already ended the transaction, and the failed rollback would hide why.
          cause = error;
          throw error;
        }),
      );
    } catch (error) {
      if (error instanceof StoreError || !isConnectionLost(cause ?? error)) throw cause ?? error;
    }
  }
}
