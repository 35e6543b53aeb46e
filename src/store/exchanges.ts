import { byText, chunks } from '../core/collections.js';
import type { Exchange, Intent, Purpose, Scope } from '../core/exchange.js';
import type { Database } from './driver.js';
import { exchangeRow, packExchange, toExchange } from './exchange-rows.js';
import type { Tables } from './schema.js';
import { scopeColumns, scopeOf } from './scope.js';
import type { Texts } from './texts.js';
import type { GroupWriter } from './writer.js';

const PAGE = 100;

export function intentRow(intent: Intent): Tables['intents'] {
  const { id, runId, step, reservedUsd, at } = intent;
  return { id, run_id: runId, ...scopeColumns(intent), step, reserved_usd: reservedUsd, at };
}

function unansweredIntents(db: Database, runId: string) {
  return db
    .selectFrom('intents')
    .leftJoin('exchanges', 'exchanges.id', 'intents.id')
    .where('intents.run_id', '=', runId)
    .where('exchanges.id', 'is', null);
}

/** An attempt at a search, without its request and reply. */
export type SearchAttempt = Scope &
  Pick<Exchange, 'step' | 'round' | 'outcome'> &
  Pick<Exchange['attempt'], 'startedAt' | 'latencyMs'>;

export interface CallTotals {
  purpose: Purpose;
  provider: string;
  attempts: number;
  throttled: number;
  /** Null if the price of any is unknown. */
  usd: number | null;
}

/** Every attempt at every call, and the intents that went before them. */
export class Exchanges {
  constructor(
    private readonly db: Database,
    private readonly writer: GroupWriter,
    private readonly texts: Texts,
  ) {}

  async add(exchange: Exchange): Promise<void> {
    const { row, texts } = await packExchange(this.texts, exchangeRow(exchange));
    await this.writer.write('exchanges', row, texts);
  }

  addIntent(intent: Intent): Promise<void> {
    return this.writer.write('intents', intentRow(intent));
  }

  /** A scope's exchanges in order, or only the attempts at one step. */
  async of(runId: string, scope: Scope, step?: string): Promise<Exchange[]> {
    const where = { run_id: runId, ...scopeColumns(scope), ...(step === undefined ? {} : { step }) };
    const select = this.db
      .selectFrom('exchanges')
      .selectAll()
      .where((row) => row.and(where));
    const rows = await select
      .orderBy(step === undefined ? 'started_at' : 'number')
      .orderBy('id')
      .execute();
    const exchanges: Exchange[] = [];
    for (const row of rows) exchanges.push(await toExchange(this.texts, row));
    return exchanges;
  }

  /** A run's exchanges in order of id, a page in memory at a time. */
  async *stream(runId: string): AsyncGenerator<Exchange> {
    const ids = await this.db.selectFrom('exchanges').select('id').where('run_id', '=', runId).execute();
    for (const some of chunks(ids.map(({ id }) => id).sort(), PAGE)) {
      const rows = await this.db.selectFrom('exchanges').selectAll().where('id', 'in', some).execute();
      for (const row of rows.sort((a, b) => byText(a.id, b.id))) yield toExchange(this.texts, row);
    }
  }

  /** The trials whose one search is done. */
  async collected(runId: string, withErrors: boolean): Promise<Scope[]> {
    const rows = await this.db
      .selectFrom('exchanges')
      .select(['query_id', 'provider', 'repeat', 'region'])
      .where('run_id', '=', runId)
      .where('step', '=', 'search')
      .where('outcome', 'in', withErrors ? ['ok', 'error'] : ['ok'])
      .execute();
    return rows.map(scopeOf);
  }

  /** The attempts at searching, oldest first, but for searches that succeeded at once: a trial's facts have those. */
  async unusualAttempts(runId: string): Promise<SearchAttempt[]> {
    const rows = await this.db
      .selectFrom('exchanges')
      .select(['query_id', 'provider', 'repeat', 'region', 'step', 'round', 'outcome'])
      .select(['started_at as startedAt', 'latency_ms as latencyMs'])
      .where('run_id', '=', runId)
      .where('purpose', '=', 'search')
      .where(({ eb, or }) => or([eb('outcome', '!=', 'ok'), eb('number', '>', 1), eb('step', 'not like', 'search%')]))
      .orderBy('started_at')
      .orderBy('number')
      .orderBy('id')
      .execute();
    return rows.map((row) => ({ ...row, ...scopeOf(row) }));
  }

  /** Calls that were sent and never answered, as far as the store knows. */
  async unanswered(runId: string, scope?: Scope): Promise<Intent[]> {
    const rows = await unansweredIntents(this.db, runId)
      .selectAll('intents')
      .$if(scope !== undefined, (select) => select.where('intents.query_id', '=', scope?.queryId ?? ''))
      .execute();
    return rows
      .map((row) => ({ id: row.id, runId, ...scopeOf(row), step: row.step, reservedUsd: row.reserved_usd, at: row.at }))
      .filter(
        (it) => !scope || (it.provider === scope.provider && it.repeat === scope.repeat && it.region === scope.region),
      );
  }

  /** What a run counts for under its budget. A call in flight counts in full. One statement, so that no call slips between the sums. */
  async chargedUsd(runId: string): Promise<number> {
    const { db } = this;
    const charged = db
      .selectFrom('exchanges')
      .select(({ fn }) => fn.sum('charged_usd').as('usd'))
      .where('run_id', '=', runId);
    const reserved = unansweredIntents(db, runId).select(({ fn }) => fn.sum('reserved_usd').as('usd'));
    const sums = await db.selectNoFrom([charged.as('charged'), reserved.as('reserved')]).executeTakeFirstOrThrow();
    return Number(sums.charged) + Number(sums.reserved);
  }

  async totals(runId: string): Promise<CallTotals[]> {
    const rows = await this.db
      .selectFrom('exchanges')
      .select(({ fn }) => [
        'purpose',
        'provider',
        fn.countAll().as('attempts'),
        fn.countAll().filterWhere('outcome', '=', 'throttled').as('throttled'),
        fn.count('cost_usd').as('priced'),
        fn.sum('cost_usd').as('usd'),
      ])
      .where('run_id', '=', runId)
      .groupBy(['purpose', 'provider'])
      .execute();
    return rows.map(({ purpose, provider, attempts, throttled, priced, usd }) => ({
      purpose,
      provider,
      attempts: Number(attempts),
      throttled: Number(throttled),
      // The order of a SQL sum varies, and with it the last bits.
      usd: Number(priced) === Number(attempts) ? Number(Number(usd).toFixed(10)) : null,
    }));
  }
}
