import { closeSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import Sqlite from 'better-sqlite3';
import { Kysely, SqliteDialect, sql } from 'kysely';
import { memo } from '../core/collections.js';
import { codeOf, InputError, messageOf } from '../core/errors.js';
import { digest } from '../core/json.js';
import type { Driver, Unlock } from './driver.js';
import { refuseNewer } from './migrations.js';
import type { Tables } from './schema.js';

export const IN_MEMORY = ':memory:';
const CACHED_STATEMENTS = 200;

/** Replies can be private, so the file is its owner's alone. SQLite gives its side files the same mode. */
function createPrivately(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    closeSync(openSync(path, 'wx', 0o600));
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
}

function versionOf(file: Sqlite.Database): number {
  return Number(file.pragma('user_version', { simple: true }));
}

/** A database in memory fails to open only if the native module does not load, as after a change of Node. */
function blameSqliteIfMissing(error: unknown): void {
  try {
    new Sqlite(IN_MEMORY).close();
  } catch {
    const [cause = ''] = messageOf(error).split(/\.(?:\s|$)/);
    throw new InputError({
      message: `SQLite does not load in Node ${process.version}: ${cause.replace(/\s+/g, ' ')}.`,
      fix: 'Run "npm rebuild better-sqlite3" where searchproof is installed, with this Node and with install scripts allowed.',
    });
  }
}

function openFile(path: string): Sqlite.Database {
  let file: Sqlite.Database | undefined;
  try {
    if (path !== IN_MEMORY) createPrivately(path);
    file = new Sqlite(path, { timeout: 30_000 });
    refuseNewer(path, versionOf(file));
    const foreign = file.prepare('select 1 from sqlite_master, pragma_user_version where user_version = 0').get();
    if (foreign) throw new Error('it is a database of another program');
    // Replies are a few kilobytes each, so larger pages mean fewer writes and less room left over.
    file.pragma('page_size = 16384');
    file.pragma('wal_autocheckpoint = 500');
    file.pragma('journal_mode = WAL');
    file.pragma('synchronous = NORMAL');
    file.pragma('cache_size = -4000');
    return file;
  } catch (error) {
    file?.close();
    if (error instanceof InputError) throw error;
    blameSqliteIfMissing(error);
    throw new InputError({
      file: path,
      message: `Cannot open this as a store: ${messageOf(error)}.`,
      fix: 'Choose another with --store.',
    });
  }
}

/** An open write transaction on an empty side file. The system ends it when the process dies, however it dies. */
function tryLockFile(path: string): Unlock | null {
  createPrivately(path);
  const file = new Sqlite(path, { timeout: 0 });
  try {
    file.pragma('journal_mode = MEMORY');
    file.exec('begin immediate');
    return async () => void file.close();
  } catch (error) {
    file.close();
    if (codeOf(error) === 'SQLITE_BUSY') return null;
    throw error;
  }
}

function connect(path: string): Driver {
  const file = openFile(path);
  const statements = new Map<string, Sqlite.Statement<unknown[]>>();
  const prepare = (text: string): Sqlite.Statement<unknown[]> => {
    if (statements.size > CACHED_STATEMENTS) statements.clear();
    // A transaction that reads and then writes cannot wait for another writer unless it begins as a writer.
    return memo(statements, text, () => file.prepare(text === 'begin' ? 'begin immediate' : text));
  };
  const inserts = new Map<object, { text: string; columns: string[] }>();
  const db = new Kysely<Tables>({ dialect: new SqliteDialect({ database: { prepare, close: () => file.close() } }) });
  return {
    db,
    label: path,
    bytesType: 'blob',
    async upgrade(version, migrate) {
      if (versionOf(file) === version) return;
      await db.transaction().execute(async (transaction) => {
        await migrate(transaction, versionOf(file));
        await sql`pragma user_version = ${sql.lit(version)}`.execute(transaction);
      });
    },
    // With no round trips to save, one prepared statement per row is far quicker than building one for all.
    async insertRows(transaction, insert, rows) {
      const [first] = rows;
      if (!first) return;
      const { text, columns } = memo(inserts, insert, () => {
        // Kysely would leave out a column whose value is undefined.
        const blank = Object.fromEntries(Object.keys(first).map((column) => [column, null]));
        return { text: insert(transaction, [{ ...first, ...blank }]).compile().sql, columns: Object.keys(first) };
      });
      const statement = prepare(text);
      for (const row of rows) statement.run(columns.map((column) => Reflect.get(row, column)));
    },
    tryLock: async (name) => (path === IN_MEMORY ? async () => {} : tryLockFile(`${path}-locks/${digest(name, 16)}`)),
    async close() {
      await db.destroy();
      if (file.open) file.close();
    },
  };
}

const connections = new Map<string, { driver: Driver; users: number }>();

/** All of a process's users of one file share a connection. SQLite waits for a lock by blocking, so a second one would wait for the first for ever. */
export function openSqlite(path: string): Driver {
  if (path === IN_MEMORY) return connect(path);
  const shared = memo(connections, path, () => ({ driver: connect(path), users: 0 }));
  shared.users++;
  return {
    ...shared.driver,
    async close() {
      if (--shared.users > 0) return;
      connections.delete(path);
      await shared.driver.close();
    },
  };
}
