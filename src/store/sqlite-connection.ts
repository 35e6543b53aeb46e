import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type Sqlite from 'better-sqlite3';
import {
  CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type QueryResult,
  SqliteDialect,
  SqliteDriver,
} from 'kysely';
import { memo } from '../core/collections.js';
import { codeOf } from '../core/errors.js';
import { beginWait } from '../core/waits.js';
import type { Health } from './health.js';

/** Kysely knows the type of a statement's rows, so here they fit any. */
type Statement = Sqlite.Statement<unknown[], never>;

const CACHED_STATEMENTS = 200;
/** How long another process may hold the lock without writing before work stops. */
const LOCKED_MS = 60_000;
const RETRY_MS = 10;

/** One open file. SQLite's own way to wait for a lock would block the thread, so this waits between tries instead. */
export class Connection implements DatabaseConnection {
  readonly #statements = new Map<string, Statement>();
  /** Once a wait has run out, the writes that queued behind it do not each wait as long again. */
  #patientFrom = 0;
  /** What made SQLite roll back by itself, as it does on a full disk. Nothing may follow as if outside a transaction. */
  #aborted: unknown;

  constructor(
    readonly file: Sqlite.Database,
    private readonly health: Health,
  ) {}

  /** Does `work` as soon as no other process is in its way. `statement` is what it runs. */
  async attempt<T>(statement: string, work: () => T): Promise<T> {
    let endWait: (() => void) | undefined;
    try {
      for (let since = performance.now(), writtenAt: number | undefined; ; await sleep(RETRY_MS)) {
        this.health.allow(statement);
        if (this.#aborted) throw this.#aborted;
        const inTransaction = this.file.inTransaction;
        try {
          return work();
        } catch (error) {
          if (inTransaction && !this.file.inTransaction) this.#aborted = this.health.explain(error);
          if (!codeOf(error)?.startsWith('SQLITE_BUSY')) throw this.health.explain(error);
          // A large import holds the lock for minutes, but it keeps writing to the log.
          const before = writtenAt;
          writtenAt = statSync(`${this.file.name}-wal`, { throwIfNoEntry: false })?.mtimeMs;
          if (before !== undefined && writtenAt !== before) since = performance.now();
          if (since < this.#patientFrom || performance.now() - since > LOCKED_MS) {
            this.#patientFrom = Math.max(this.#patientFrom, since + LOCKED_MS + 5000);
            throw this.health.explain(error);
          }
          endWait ??= beginWait('the store, which another process has locked');
        }
      }
    } finally {
      endWait?.();
    }
  }

  prepare(text: string): Statement {
    if (this.#statements.size > CACHED_STATEMENTS) this.#statements.clear();
    return memo(this.#statements, text, () => this.file.prepare(text));
  }

  executeQuery<Row>({ sql, parameters }: CompiledQuery): Promise<QueryResult<Row>> {
    return this.attempt(sql, () => {
      const statement = this.prepare(sql);
      if (statement.reader) return { rows: statement.all(parameters) };
      return { rows: [], numAffectedRows: BigInt(statement.run(parameters).changes) };
    });
  }

  streamQuery(): never {
    throw new Error('The store opens no cursors.');
  }

  async rollBack(): Promise<void> {
    this.#aborted = undefined;
    if (this.file.inTransaction) await this.executeQuery(CompiledQuery.raw('rollback'));
  }
}

/** Kysely's own dialect and its turn-taking, over our connection. */
export function dialectOf(connection: Connection): Dialect {
  const config = { database: connection.file };
  class Driver extends SqliteDriver {
    override async acquireConnection(): Promise<DatabaseConnection> {
      await super.acquireConnection();
      return connection;
    }

    /** A transaction that reads and then writes cannot wait for another writer unless it begins as a writer. */
    override async beginTransaction(): Promise<void> {
      await connection.executeQuery(CompiledQuery.raw('begin immediate'));
    }

    override rollbackTransaction(): Promise<void> {
      return connection.rollBack();
    }
  }
  return Object.assign(new SqliteDialect(config), { createDriver: () => new Driver(config) });
}
