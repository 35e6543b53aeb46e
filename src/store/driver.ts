import type { Kysely } from 'kysely';
import type { Tables } from './schema.js';

export type Database = Kysely<Tables>;
export type Unlock = () => Promise<void>;

/** The little that differs between the databases. */
export interface Driver {
  db: Database;
  /** For messages. It holds no password. */
  label: string;
  bytesType: 'blob' | 'bytea';
  /** Runs `migrate` with the stored format version (0 if empty), alone and in one transaction, then stores `version`. */
  upgrade(version: number, migrate: (db: Database, from: number) => Promise<void>): Promise<void>;
  /** Takes a lock that ends with its process; null if another holds it. */
  tryLock(name: string): Promise<Unlock | null>;
  close(): Promise<void>;
}
