import { accessSync, chmodSync, closeSync, constants, existsSync, mkdirSync, openSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import Sqlite from 'better-sqlite3';
import { codeOf, InputError, messageOf } from '../core/errors.js';
import type { Unlock } from './driver.js';
import { type Health, isTrouble } from './health.js';
import { refuseNewer } from './migrations.js';
import { Connection } from './sqlite-connection.js';

/** A store that SQLite keeps in an unnamed temporary file, which is gone when its process ends in any way. */
export const IN_MEMORY = ':memory:';

// This lets a read-only store be opened by a URI. The library reads it when it opens its first database.
process.env.SQLITE_USE_URI = '1';

/** Replies can be private, so the file is its owner's alone. SQLite gives its side files the same mode. */
function createPrivately(path: string): void {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    closeSync(openSync(path, 'wx', 0o600));
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

export function versionOf(file: Sqlite.Database): number {
  return Number(file.pragma('user_version', { simple: true }));
}

/** A database in memory fails to open only if the native module does not load, as after a change of Node. */
function blameSqliteIfMissing(error: unknown): void {
  try {
    new Sqlite(':memory:').close();
  } catch {
    const [cause = ''] = messageOf(error).split(/\.(?:\s|$)/);
    throw new InputError({
      message: `SQLite does not load in Node ${process.version}: ${cause.replace(/\s+/g, ' ')}.`,
      fix: 'Run "npm rebuild better-sqlite3" where searchproof is installed, with this Node and with install scripts allowed.',
    });
  }
}

function open(path: string): Sqlite.Database {
  if (path === IN_MEMORY) return new Sqlite('');
  if (!existsSync(path)) createPrivately(path);
  const [log, index] = [`${path}-wal`, `${path}-shm`];
  if (isWritable(path) && (isWritable(dirname(path)) || existsSync(log))) {
    // Whoever read the store while it was read-only may have left side files that are read-only too.
    for (const side of [log, index]) if (existsSync(side) && !isWritable(side)) chmodSync(side, statSync(path).mode);
    return new Sqlite(path, { timeout: 0 });
  }
  // With no log, the file holds everything, and `immutable` keeps SQLite from making side files that it cannot remove.
  return new Sqlite(existsSync(log) ? path : `${pathToFileURL(path)}?immutable=1`, { readonly: true, timeout: 0 });
}

function setUp(file: Sqlite.Database, path: string): void {
  refuseNewer(path, versionOf(file));
  const foreign = file.prepare('select 1 from sqlite_master, pragma_user_version where user_version = 0').get();
  if (foreign) throw new Error('it is a database of another program');
  file.pragma('cache_size = -4000');
  if (file.readonly) return;
  if (file.pragma('page_count', { simple: true }) === 0) file.pragma('auto_vacuum = INCREMENTAL');
  // Each checkpoint waits for the disk, so there is one for every 8 MB of the log.
  file.pragma(`wal_autocheckpoint = ${2 ** 23 / Number(file.pragma('page_size', { simple: true }))}`);
  // One large transaction would otherwise leave the log as large until the last process closes the store.
  file.pragma(`journal_size_limit = ${16 * 2 ** 20}`);
  file.pragma('journal_mode = WAL');
  file.pragma('synchronous = NORMAL');
}

/** Opens a store's file, or makes it. One that cannot be written is opened for reading. */
export async function connect(path: string, health: Health): Promise<Connection> {
  let file: Sqlite.Database | undefined;
  try {
    file = open(path);
    const connection = new Connection(file, health);
    await connection.attempt('pragma', () => setUp(connection.file, path));
    return connection;
  } catch (error) {
    file?.close();
    const cause = error instanceof Error && error.cause ? error.cause : error;
    const notOurs = codeOf(cause) === 'SQLITE_NOTADB';
    if (error instanceof InputError || (isTrouble(error, 'locked', 'full', 'refused', 'damaged') && !notOurs))
      throw error;
    blameSqliteIfMissing(error);
    throw new InputError({
      file: path,
      message: `Cannot open this as a store: ${messageOf(cause)}.`,
      fix: 'Choose another with --store.',
    });
  }
}

/** Long enough to outlast somebody who only looks whether a lock is held. */
const LOCK_PATIENCE_MS = 100;

/** An open write transaction on an empty side file. The system ends it when the process dies, however it dies. */
export function tryLockFile(path: string, health: Health, timeout = LOCK_PATIENCE_MS): Unlock | null {
  let file: Sqlite.Database | undefined;
  try {
    createPrivately(path);
    file = new Sqlite(path, { timeout });
    file.pragma('journal_mode = MEMORY');
    file.exec('begin immediate');
    return async () => void file?.close();
  } catch (error) {
    file?.close();
    if (codeOf(error) === 'SQLITE_BUSY') return null;
    throw health.explain(error);
  }
}

/** SQLite cannot show a lock, so this takes it and gives it back at once. */
export function isFileLocked(path: string, health: Health): boolean {
  if (!existsSync(path)) return false;
  const unlock = tryLockFile(path, health, 0);
  void unlock?.();
  return unlock === null;
}
