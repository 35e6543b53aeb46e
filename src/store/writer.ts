import { messageOf, StoreError } from '../core/errors.js';
import { atomically, type Database } from './driver.js';
import type { Tables } from './schema.js';

type Grouped = 'intents' | 'exchanges' | 'judgments' | 'trials';
type Batch = { [T in Grouped]: Tables[T][] };

const ROWS_PER_INSERT = 200;

export function* chunks<T>(rows: readonly T[], size = ROWS_PER_INSERT): Generator<T[]> {
  for (let start = 0; start < rows.length; start += size) yield rows.slice(start, start + size);
}

async function insert(db: Database, batch: Batch): Promise<void> {
  for (const table of ['intents', 'exchanges', 'judgments'] as const) {
    for (const rows of chunks<Tables[typeof table]>(batch[table])) {
      await db
        .insertInto(table)
        .values(rows)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
  }
  const latest = new Map(
    batch.trials.map((row) => [[row.scoring_id, row.query_id, row.provider, row.repeat, row.region].join('\n'), row]),
  );
  for (const rows of chunks([...latest.values()])) {
    await db
      .insertInto('trials')
      .values(rows)
      .onConflict((conflict) =>
        conflict.columns(['scoring_id', 'query_id', 'provider', 'repeat', 'region']).doUpdateSet(({ ref }) => ({
          state: ref('excluded.state'),
          score: ref('excluded.score'),
          facts: ref('excluded.facts'),
          detail: ref('excluded.detail'),
        })),
      )
      .execute();
  }
}

/** Commits the rows of many concurrent calls in one transaction. Writing a row twice is harmless. */
export class GroupWriter {
  #open: { batch: Batch; committed: Promise<void> } | null = null;
  #last: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly db: Database,
    private readonly label: string,
  ) {}

  /** Resolves once the row is committed. */
  write<T extends Grouped>(table: T, row: Tables[T]): Promise<void> {
    this.#open ??= this.#begin();
    this.#open.batch[table].push(row);
    return this.#open.committed;
  }

  /** Resolves once nothing is left to write. */
  async drain(): Promise<void> {
    await this.#last;
  }

  #begin(): { batch: Batch; committed: Promise<void> } {
    const batch: Batch = { intents: [], exchanges: [], judgments: [], trials: [] };
    const committed = this.#last.then(async () => {
      await new Promise(setImmediate);
      this.#open = null;
      await atomically(this.db, (db) => insert(db, batch)).catch((cause: unknown) => {
        throw new StoreError(`Could not write to ${this.label}: ${messageOf(cause)}.`, { cause });
      });
    });
    this.#last = committed.catch(() => {});
    return { batch, committed };
  }
}
