import { byText } from '../core/collections.js';
import { atomically, type Database, type Driver, type Insert } from './driver.js';
import type { Tables } from './schema.js';

type Grouped = 'texts' | 'intents' | 'exchanges' | 'judgments' | 'trials';
type Batch = { [T in Grouped]: Tables[T][] };

/** A commit waits this many turns of the event loop at most, while more rows keep coming. */
const MOST_TURNS = 6;

function keepingFirst<T extends Exclude<Grouped, 'trials'>>(table: Exclude<Grouped, 'trials'>): Insert<Tables[T]> {
  return (db, rows) =>
    db
      .insertInto(table)
      .values(rows)
      .onConflict((conflict) => conflict.doNothing());
}

const texts = keepingFirst<'texts'>('texts');
const intents = keepingFirst<'intents'>('intents');
const exchanges = keepingFirst<'exchanges'>('exchanges');
const judgments = keepingFirst<'judgments'>('judgments');
const trials: Insert<Tables['trials']> = (db, rows) =>
  db
    .insertInto('trials')
    .values(rows)
    .onConflict((conflict) =>
      conflict.columns(['scoring_id', 'query_id', 'provider', 'repeat', 'region']).doUpdateSet(({ ref }) => ({
        state: ref('excluded.state'),
        score: ref('excluded.score'),
        facts: ref('excluded.facts'),
        detail: ref('excluded.detail'),
      })),
    );

/** In one order everywhere, so that two workers with the same texts do not wait for each other. */
export function insertTexts({ insertRows }: Driver, db: Database, rows: Tables['texts'][]): Promise<void> {
  return insertRows(
    db,
    texts,
    rows.toSorted((a, b) => byText(a.id, b.id)),
  );
}

async function insert(driver: Driver, db: Database, batch: Batch): Promise<void> {
  const { insertRows } = driver;
  await insertTexts(driver, db, batch.texts);
  await insertRows(db, intents, batch.intents);
  await insertRows(db, exchanges, batch.exchanges);
  await insertRows(db, judgments, batch.judgments);
  const latest = new Map(
    batch.trials.map((row) => [[row.scoring_id, row.query_id, row.provider, row.repeat, row.region].join('\n'), row]),
  );
  await insertRows(db, trials, [...latest.values()]);
}

/** Commits the rows of many concurrent calls in one transaction. Writing a row twice is harmless. */
export class GroupWriter {
  #open: { batch: Batch; committed: Promise<void> } | null = null;
  #last: Promise<unknown> = Promise.resolve();
  #written = 0;

  constructor(private readonly driver: Driver) {}

  /** Resolves once the row is committed, together with the texts that it names. */
  write<T extends Grouped>(table: T, row: Tables[T], named: Tables['texts'][] = []): Promise<void> {
    this.#open ??= this.#begin();
    this.#open.batch[table].push(row);
    this.#open.batch.texts.push(...named);
    this.#written++;
    return this.#open.committed;
  }

  /** Resolves once nothing is left to write. */
  async drain(): Promise<void> {
    await this.#last;
  }

  /** A reply is read in one turn and written in the next, so it takes two quiet turns to know that none is waiting. */
  async #gather(): Promise<void> {
    for (let turn = 0, quiet = 0; turn < MOST_TURNS && quiet < 2; turn++) {
      const before = this.#written;
      await new Promise(setImmediate);
      quiet = this.#written === before ? quiet + 1 : 0;
    }
  }

  #begin(): { batch: Batch; committed: Promise<void> } {
    const { driver } = this;
    const batch: Batch = { texts: [], intents: [], exchanges: [], judgments: [], trials: [] };
    const committed = this.#last.then(async () => {
      await this.#gather();
      this.#open = null;
      await atomically(driver.db, (db) => insert(driver, db, batch));
    });
    this.#last = committed.catch(() => {});
    return { batch, committed };
  }
}
