import { sql } from 'kysely';
import type { Intent, Purpose } from '../core/exchange.js';
import { firstIdAt } from '../core/ids.js';
import { digest } from '../core/json.js';
import { atomically, type Database } from './driver.js';
import { intentRow } from './exchanges.js';

const NOW_MS = sql<number>`(extract(epoch from clock_timestamp()) * 1000)::double precision`;

/** As `Exchanges.chargedUsd`, but from the running total, so that it takes no longer as the run grows. */
async function chargedUsd(db: Database, runId: string): Promise<number> {
  const total = db.selectFrom('charges').select('usd').where('run_id', '=', runId);
  // An intent goes when its exchange comes.
  const open = db
    .selectFrom('intents')
    .select(({ fn }) => fn.sum('reserved_usd').as('usd'))
    .where('run_id', '=', runId);
  const sums = await db.selectNoFrom([total.as('charged'), open.as('reserved')]).executeTakeFirstOrThrow();
  return Number(sums.charged) + Number(sums.reserved);
}

/** The rate limits and the budget that workers share. Workers need Postgres, and so does this. */
export class Limits {
  constructor(private readonly db: Database) {}

  /** Takes the group's next free moment, keeps `gapMs` after it free, and gives how long to wait for it. One clock serves all: the server's. */
  async takeTurn(group: string, gapMs: number): Promise<number> {
    const { waitMs } = await this.db
      .insertInto('pacers')
      .values({ name: digest(group), next_at: sql`${NOW_MS} + ${gapMs}` })
      .onConflict((conflict) =>
        conflict.column('name').doUpdateSet({ next_at: sql`greatest(pacers.next_at, ${NOW_MS}) + ${gapMs}` }),
      )
      .returning(sql<number>`next_at - ${gapMs} - ${NOW_MS}`.as('waitMs'))
      .executeTakeFirstOrThrow();
    return waitMs;
  }

  async pause(group: string, ms: number): Promise<void> {
    await this.db
      .updateTable('pacers')
      .set({ next_at: sql`greatest(next_at, ${NOW_MS} + ${ms})` })
      .where('name', '=', digest(group))
      .execute();
  }

  /** Whose calls for a run any worker has had throttled since this time. */
  throttledSince(runId: string, time: number): Promise<{ purpose: Purpose; provider: string }[]> {
    return this.db
      .selectFrom('exchanges')
      .select(['purpose', 'provider'])
      .distinct()
      .where('id', '>=', firstIdAt(time))
      .where('run_id', '=', runId)
      .where('outcome', '=', 'throttled')
      .execute();
  }

  chargedUsd(runId: string): Promise<number> {
    return chargedUsd(this.db, runId);
  }

  /** Stores the intent if the run's charges stay within the cap with it, and gives whether they do. */
  reserve(intent: Intent, capUsd: number): Promise<boolean> {
    return atomically(this.db, async (db) => {
      await sql`select pg_advisory_xact_lock(hashtextextended(${`budget ${intent.runId}`}, 0))`.execute(db);
      await db.deleteFrom('intents').where('id', '=', intent.id).execute();
      if ((await chargedUsd(db, intent.runId)) + intent.reservedUsd > capUsd) return false;
      await db.insertInto('intents').values(intentRow(intent)).execute();
      return true;
    });
  }

  /** Gives up a reservation whose call was never sent. */
  async withdraw({ id }: Intent): Promise<void> {
    await this.db.deleteFrom('intents').where('id', '=', id).execute();
  }
}
