import type { Decision } from '../config/decision.js';
import { allDone, byText } from '../core/collections.js';
import { InputError, messageOf } from '../core/errors.js';
import { digest } from '../core/json.js';
import type { Query } from '../core/query.js';
import { keyOf } from '../core/trial.js';
import { buildReport } from '../protocols/composed.js';
import type { Report } from '../report/types.js';
import type { Store } from '../store/store.js';
import { type Contents, collect, isWithheld } from './contents.js';
import { Damaged, RUN_FILE } from './layout.js';

const ROWS_AT_ONCE = 20;

/** Gives how many there were. Rows with one key are saved in turn, so that each can borrow the text of those before it. */
async function saveAll<T>(
  rows: AsyncIterable<T>,
  save: (row: T) => Promise<void>,
  keyFor?: (row: T) => string,
): Promise<number> {
  let total = 0;
  const batch = new Map<string | number, T>();
  const flush = async (): Promise<void> => {
    await allDone([...batch.values()].map(save));
    batch.clear();
  };
  for await (const row of rows) {
    const key = keyFor?.(row) ?? total;
    if (batch.has(key) || batch.size === ROWS_AT_ONCE) await flush();
    batch.set(key, row);
    total++;
  }
  await flush();
  return total;
}

const clash = (what: string): InputError =>
  new InputError(`The bundle reuses the id of ${what} in this store, so nothing was imported. Use another --store.`);

const contentOf = (queries: Query[]): string => digest(queries.toSorted((a, b) => byText(a.id, b.id)));

/** Writes a run that the store does not have. Where the store holds others, call it inside `allOrNothing`. */
export async function load(contents: Contents, store: Store): Promise<void> {
  const { run, sets, scorings } = contents;
  for (const { version, source, firstSeen } of sets) {
    const queries = await collect(contents.queries(version));
    await store.sets.save({ version, source, queries }, firstSeen);
    // Any other version is a hash of the rows.
    if (isWithheld(contents) && contentOf((await store.sets.get(version)).queries) !== contentOf(queries))
      throw clash('another query set');
  }
  await store.runs.save(run);
  for (const scoring of scorings) await store.runs.saveScoring(scoring);
  if ((await store.runs.scorings(run.id)).length < scorings.length) throw clash("another run's scoring");

  const exchanges = await saveAll(contents.exchanges(), (exchange) => store.exchanges.add(exchange), keyOf);
  const stored = (await store.exchanges.totals(run.id)).reduce((total, { attempts }) => total + attempts, 0);
  if (stored < exchanges) throw clash("another run's exchange");
  for (const scoring of scorings)
    await saveAll(contents.trials(scoring), (trial) => store.trials.save(scoring.id, trial));
  await saveAll(contents.intents(), (intent) => store.exchanges.addIntent(intent));
  await saveAll(contents.judgments(), ({ id, kind, subject, judge, source, runId, queryId, label, at }) =>
    store.judgments.add({ id, kind, subject, judge, source, runId, queryId, label, at }, run.id),
  );
  for await (const event of contents.events()) await store.runs.addEvent(event);
}

/** Rows can each be well formed and still make no sense together. */
export function reportOnLoaded({ run }: Contents, store: Store, decision?: Decision): Promise<Report> {
  return buildReport(store, run, decision).catch((error: unknown) => {
    if (!(error instanceof TypeError || error instanceof RangeError)) throw error;
    throw new Damaged({ file: RUN_FILE, message: `No report can be made of this run: ${messageOf(error)}.` });
  });
}
