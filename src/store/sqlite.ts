import { Kysely, sql } from 'kysely';
import { memo } from '../core/collections.js';
import { digest } from '../core/json.js';
import type { Driver } from './driver.js';
import { Health } from './health.js';
import { STORE_VERSION } from './migrations.js';
import type { Tables } from './schema.js';
import { dialectOf } from './sqlite-connection.js';
import { connect, IN_MEMORY, isFileLocked, tryLockFile, versionOf } from './sqlite-file.js';

const lockOf = (path: string, name: string): string => `${path}-locks/${digest(name, 16)}`;

export { IN_MEMORY };

const INCREMENTAL = 2;

export async function openSqlite(path: string): Promise<Driver> {
  let format = STORE_VERSION;
  // SQLite's `.clone` copies every row that it can read, but not the format's number. Debian's build lacks `.recover`.
  const health = new Health(
    path === IN_MEMORY ? 'The temporary folder' : path,
    () =>
      `run "sqlite3 '${path}' '.clone saved.db' && sqlite3 saved.db 'pragma user_version = ${format}'" and go on with --store saved.db, or export the runs that still read as bundles`,
  );
  const connection = await connect(path, health);
  const { file } = connection;
  const inserts = new Map<object, { text: string; columns: string[] }>();
  const db = new Kysely<Tables>({ dialect: dialectOf(connection) });
  const storedVersion = async (): Promise<number> => {
    format = await connection.attempt('select', () => versionOf(file));
    return format;
  };
  return {
    db,
    health,
    bytesType: 'blob',
    storedVersion,
    async upgrade(version, migrate) {
      await db.transaction().execute(async (transaction) => {
        await migrate(transaction, await storedVersion());
        await sql`pragma user_version = ${sql.lit(version)}`.execute(transaction);
      });
      format = version;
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
      await connection.attempt(text, () => {
        const statement = connection.prepare(text);
        for (const row of rows) statement.run(columns.map((column) => Reflect.get(row, column)));
      });
    },
    // Free pages are cut off in place, which needs no room on the disk. A file of the first format is rebuilt once to allow that.
    shrink: () =>
      db.connection().execute(() =>
        connection.attempt('vacuum', () => {
          const inPlace = file.pragma('auto_vacuum', { simple: true }) === INCREMENTAL;
          file.exec(inPlace ? 'pragma incremental_vacuum' : 'pragma auto_vacuum = INCREMENTAL; vacuum');
          file.pragma('wal_checkpoint(TRUNCATE)');
        }),
      ),
    tryLock: async (name) =>
      path === IN_MEMORY || file.readonly ? async () => {} : tryLockFile(lockOf(path, name), health),
    isLocked: async (name) => !file.readonly && isFileLocked(lockOf(path, name), health),
    async close() {
      await db.destroy();
      if (file.open) file.close();
    },
  };
}
