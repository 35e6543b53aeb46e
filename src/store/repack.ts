import { sql } from 'kysely';
import { beginWait } from '../core/waits.js';
import { atomically, type Database, type Driver } from './driver.js';
import { packExchange } from './exchange-rows.js';
import { isTrouble } from './health.js';
import { scopeColumns, scopeOf } from './scope.js';
import { PACKED_FROM, type TextRow, Texts } from './texts.js';
import { packTrial } from './trials.js';
import { insertTexts } from './writer.js';

const isLong = (column: string, from: number) => sql<boolean>`octet_length(${sql.ref(column)}) >= ${from}`;

/** Commits one row's change with its texts, unless another process has changed or removed the row meanwhile. */
function replace(
  driver: Driver,
  texts: TextRow[],
  update: (db: Database) => Promise<{ numUpdatedRows: bigint }>,
): Promise<void> {
  return atomically(driver.db, async (db) => {
    if ((await update(db)).numUpdatedRows > 0) await insertTexts(driver, db, texts);
  });
}

async function repackExchanges(driver: Driver, store: Texts, runId: string): Promise<void> {
  const long = await driver.db
    .selectFrom('exchanges')
    .select('id')
    .where('run_id', '=', runId)
    .where(({ or }) => or([isLong('request', PACKED_FROM.request), isLong('body', PACKED_FROM.result)]))
    .orderBy('query_id')
    .orderBy('provider')
    .orderBy('started_at')
    .execute();
  for (const { id } of long) {
    const whole = await driver.db.selectFrom('exchanges').selectAll().where('id', '=', id).executeTakeFirst();
    if (!whole) continue;
    const { row, texts } = await packExchange(store, whole);
    const { request, result, body } = row;
    await replace(driver, texts, (db) =>
      db
        .updateTable('exchanges')
        .set({ request, result, body })
        .where((its) => its.and({ id, request: whole.request, result: whole.result }))
        .executeTakeFirstOrThrow(),
    );
  }
}

async function repackTrials(driver: Driver, store: Texts, runId: string): Promise<void> {
  const long = await driver.db
    .selectFrom('trials')
    .select(['scoring_id', 'query_id', 'provider', 'repeat', 'region'])
    .where('scoring_id', 'in', driver.db.selectFrom('scorings').select('id').where('run_id', '=', runId))
    .where(isLong('detail', PACKED_FROM.result))
    .execute();
  for (const found of long) {
    const key = { scoring_id: found.scoring_id, ...scopeColumns(scopeOf(found)) };
    const select = driver.db.selectFrom('trials').selectAll();
    const whole = await select.where((its) => its.and(key)).executeTakeFirst();
    if (!whole) continue;
    const { row, texts } = await packTrial(store, runId, whole, await store.readJson(whole.detail));
    await replace(driver, texts, (db) =>
      db
        .updateTable('trials')
        .set({ detail: row.detail })
        .where((its) => its.and({ ...key, detail: whole.detail }))
        .executeTakeFirstOrThrow(),
    );
  }
}

/**
 * Packs the runs that an earlier format stored whole. A row reads the same either way and each is committed alone, so
 * this can stop anywhere, and whoever opens the store next goes on with it.
 */
export async function repack(driver: Driver): Promise<void> {
  const runs = await driver.db.selectFrom('unpacked_runs').select('run_id').execute();
  if (runs.length === 0) return;
  const endWait = beginWait('the store, whose older runs are being compressed. It is safe to stop this');
  try {
    // This fails at once on a store that cannot be written.
    await driver.db.deleteFrom('unpacked_runs').where('run_id', '=', '').execute();
    const store = new Texts(driver);
    const packed: string[] = [];
    for (const { run_id } of runs) {
      // An earlier release may be working on it still.
      const unlock = await driver.tryLock(run_id);
      if (!unlock) continue;
      await unlock();
      await repackExchanges(driver, store, run_id);
      await repackTrials(driver, store, run_id);
      packed.push(run_id);
    }
    if (packed.length > 0) await driver.shrink(true);
    for (const id of packed) await driver.db.deleteFrom('unpacked_runs').where('run_id', '=', id).execute();
  } catch (error) {
    // The command itself may need no writing, or be the one that frees the space or saves what is left.
    if (!isTrouble(error, 'read_only', 'full', 'refused', 'locked', 'damaged')) throw error;
  } finally {
    endWait();
  }
}
