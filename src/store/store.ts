import { existsSync } from 'node:fs';
import { InputError } from '../core/errors.js';
import type { Driver, Unlock } from './driver.js';
import { Exchanges } from './exchanges.js';
import { Explore } from './explore.js';
import { Judgments } from './judgments.js';
import { migrate } from './migrations.js';
import { Runs } from './runs.js';
import { Sets } from './sets.js';
import { IN_MEMORY, openSqlite } from './sqlite.js';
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
  readonly #writer: GroupWriter;

  constructor(private readonly driver: Driver) {
    this.#writer = new GroupWriter(driver.db, driver.label);
    this.sets = new Sets(driver.db);
    this.runs = new Runs(driver.db);
    this.exchanges = new Exchanges(driver.db, this.#writer);
    this.explore = new Explore(driver.db, this.exchanges);
    this.trials = new Trials(driver.db, this.#writer);
    this.judgments = new Judgments(driver.db, this.#writer);
  }

  /** Runs `work` as the only process that holds `name`, a run's id or identity. */
  async exclusively<T>(name: string, work: () => Promise<T>): Promise<T> {
    const unlock: Unlock | null = await this.driver.tryLock(name);
    if (!unlock)
      throw new InputError(
        'Another searchproof process is already working on this run. Wait for it to end, or stop it.',
      );
    try {
      return await work();
    } finally {
      await unlock();
    }
  }

  async close(): Promise<void> {
    await this.#writer.drain();
    await this.driver.close();
  }
}

/** Opens the store at a path, and migrates it. Without `create`, a missing one reads as empty and no file is made. */
export async function openStore(location: string, { create }: { create: boolean }): Promise<Store> {
  const driver = openSqlite(create || existsSync(location) ? location : IN_MEMORY);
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
