import { byText, chunks } from '../core/collections.js';
import type { Exchange, Intent, Purpose, Scope } from '../core/exchange.js';
import type { Database } from './driver.js';
import type { Tables } from './schema.js';
import { scopeColumns, scopeOf } from './scope.js';
import type { GroupWriter } from './writer.js';

const PAGE = 100;

function toRow(exchange: Exchange): Tables['exchanges'] {
  const { id, queryId, provider, repeat, region, purpose, step, number, round, outcome, attempt } = exchange;
  const { request, startedAt, latencyMs, reply, fault } = attempt;
  return {
    id,
    run_id: exchange.runId,
    query_id: queryId,
    provider,
    repeat,
    region,
    purpose,
    step,
    number,
    round,
    outcome,
    started_at: startedAt,
    latency_ms: latencyMs,
    cost_usd: exchange.costUsd,
    charged_usd: exchange.chargedUsd,
    request: JSON.stringify(request),
    result: JSON.stringify(reply ? { ...reply, body: undefined } : fault),
    body: reply?.body ?? null,
  };
}

function toExchange(row: Tables['exchanges']): Exchange {
  const { id, purpose, step, number, round, outcome, body } = row;
  const sent = { request: JSON.parse(row.request), startedAt: row.started_at, latencyMs: row.latency_ms };
  const result = JSON.parse(row.result);
  const attempt = body ? { ...sent, reply: { ...result, body }, fault: null } : { ...sent, reply: null, fault: result };
  const cost = { costUsd: row.cost_usd, chargedUsd: row.charged_usd };
  return { id, runId: row.run_id, ...scopeOf(row), purpose, step, number, round, outcome, attempt, ...cost };
}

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

/** What a run counts for under its budget. A call in flight, now or at a crash, counts in full. One statement, so that no call slips between the sums. */
export async function chargedUsd(db: Database, runId: string): Promise<number> {
  const charged = db
    .selectFrom('exchanges')
    .select(({ fn }) => fn.sum('charged_usd').as('usd'))
    .where('run_id', '=', runId);
  const reserved = unansweredIntents(db, runId).select(({ fn }) => fn.sum('reserved_usd').as('usd'));
  const sums = await db.selectNoFrom([charged.as('charged'), reserved.as('reserved')]).executeTakeFirstOrThrow();
  return Number(sums.charged) + Number(sums.reserved);
}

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
  ) {}

  add(exchange: Exchange): Promise<void> {
    return this.writer.write('exchanges', toRow(exchange));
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
    return rows.map(toExchange);
  }

  /** A run's exchanges in order of id, a page in memory at a time. */
  async *stream(runId: string): AsyncGenerator<Exchange> {
    const ids = await this.db.selectFrom('exchanges').select('id').where('run_id', '=', runId).execute();
    for (const some of chunks(ids.map(({ id }) => id).sort(), PAGE)) {
      const rows = await this.db.selectFrom('exchanges').selectAll().where('id', 'in', some).execute();
      yield* rows.sort((a, b) => byText(a.id, b.id)).map(toExchange);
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

  /** How long each trial's failed attempts at searching took together. */
  async failedSearchTimes(runId: string): Promise<(Scope & { ms: number })[]> {
    const scope = ['query_id', 'provider', 'repeat', 'region'] as const;
    const rows = await this.db
      .selectFrom('exchanges')
      .select(({ fn }) => [...scope, fn.sum('latency_ms').as('ms')])
      .where('run_id', '=', runId)
      .where('purpose', '=', 'search')
      .where('outcome', '!=', 'ok')
      .groupBy(scope)
      .execute();
    return rows.map((row) => ({ ...scopeOf(row), ms: Math.round(Number(row.ms)) }));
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

  chargedUsd(runId: string): Promise<number> {
    return chargedUsd(this.db, runId);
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
