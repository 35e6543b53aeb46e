import type Sqlite from 'better-sqlite3';
import { memo } from '../core/collections.js';

/** How long to wait for another process that is writing. */
export const BUSY_TIMEOUT_MS = 30_000;
const CACHED_STATEMENTS = 200;

/** The settings of every connection. With them a killed process loses no commit. */
export function configure(file: Sqlite.Database): void {
  // Replies are a few kilobytes each, so larger pages and rarer checkpoints mean fewer writes.
  file.pragma('page_size = 8192');
  file.pragma('journal_mode = WAL');
  file.pragma('wal_autocheckpoint = 2000');
  file.pragma('synchronous = NORMAL');
  file.pragma('cache_size = -4000');
}

/** Prepares statements, and keeps them for the next time. */
export function preparer(file: Sqlite.Database): (text: string) => Sqlite.Statement<unknown[]> {
  const statements = new Map<string, Sqlite.Statement<unknown[]>>();
  return (text) => {
    if (statements.size > CACHED_STATEMENTS) statements.clear();
    // A transaction that reads and then writes cannot wait for another writer unless it begins as a writer.
    return memo(statements, text, () => file.prepare(text === 'begin' ? 'begin immediate' : text));
  };
}
