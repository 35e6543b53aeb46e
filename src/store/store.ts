import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { BusyError, InputError } from '../core/errors.js';
import { atomically, type Driver, type Unlock } from './driver.js';
import { Exchanges } from './exchanges.js';
import { Explore } from './explore.js';
import { Judgments } from './judgments.js';
import { Limits } from './limits.js';
import { migrate } from './migrations.js';
import { Runs } from './runs.js';
import { Schedules } from './schedules.js';
import { Sets } from './sets.js';
import { IN_MEMORY, openSqlite } from './sqlite.js';
import { Texts } from './texts.js';
import { Trials } from './trials.js';
import { GroupWriter } from './writer.js';

/** The ledger that every stage reads and writes. */
export class Store {
  readonly sets: Sets;
  readonly runs: Runs;
  readonly exchanges: Exchanges;
  readonly explore: Explore;
  readonly trials: Trials;
  readonly judgments: Judgments;
  readonly limits: Limits;
  readonly schedules: Schedules;
  readonly #writer: GroupWriter;

  constructor(private readonly driver: Driver) {
    this.#writer = new GroupWriter(driver);
    const texts = new Texts(driver);
    this.sets = new Sets(driver);
    this.runs = new Runs(driver);
    this.exchanges = new Exchanges(driver.db, this.#writer, texts);
    this.explore = new Explore(driver.db, this.exchanges);
    this.limits = new Limits(driver.db);
    this.schedules = new Schedules(driver.db, driver.health);
    this.trials = new Trials(driver, this.#writer, texts);
    this.judgments = new Judgments(driver.db, this.#writer, driver.health);
  }

  /** Whether some process is inside `exclusively` for this name. */
  isHeld(name: string): Promise<boolean> {
    return this.driver.isLocked(name);
  }

  /** Runs `work` as the only process that holds `name`, a run's id or identity. */
  async exclusively<T>(name: string, work: () => Promise<T>): Promise<T> {
    const unlock: Unlock | null = await this.driver.tryLock(name);
    if (!unlock)
      throw new BusyError(
        'Another searchproof process is already working on this run. Wait for it to end, or stop it.',
      );
    try {
      return await work();
    } finally {
      await unlock();
    }
  }

  /** Keeps all that `work` writes to the store that it is given, or nothing. It must not use this one meanwhile. */
  allOrNothing<T>(work: (store: Store) => Promise<T>): Promise<T> {
    return atomically(this.driver.db, async (db) => {
      const inside = new Store({ ...this.driver, db });
      return work(inside).finally(() => inside.#writer.drain());
    });
  }

  /** Whether the database answers within two seconds. */
  reachable(): Promise<boolean> {
    const answered = sql`select 1`.execute(this.driver.db).then(
      () => true,
      () => false,
    );
    return Promise.race([answered, sleep(2000, false, { ref: false })]);
  }

  async close(): Promise<void> {
    await this.#writer.drain();
    await this.driver.close();
  }
}

export function isPostgres(location: string): boolean {
  return /^postgres(ql)?:\/\//.test(location);
}

async function openDriver(location: string, create: boolean): Promise<Driver> {
  if (isPostgres(location)) return (await import('./postgres.js')).openPostgres(location);
  if (/^\w+:\/\//.test(location)) throw new InputError('A store is a file path or a postgres:// URL. Change "store".');
  return openSqlite(create || existsSync(location) ? location : IN_MEMORY);
}

/** Opens the store at a path or URL, and migrates it. Without `create`, a missing file reads as empty and is not made. */
export async function openStore(location: string, { create }: { create: boolean }): Promise<Store> {
  const driver = await openDriver(location, create);
  try {
    await migrate(driver);
  } catch (error) {
    await driver.close();
    throw error;
  }
  return new Store(driver);
}

export async function withStore<T>(
  location: string,
  options: { create: boolean },
  work: (store: Store) => Promise<T>,
): Promise<T> {
  const store = await openStore(location, options);
  try {
    return await work(store);
  } finally {
    await store.close();
  }
}
