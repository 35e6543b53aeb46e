import type { Exchange, ExchangeOutcome, Purpose, Scope } from '../core/exchange.js';
import type { Database } from './driver.js';
import type { Exchanges } from './exchanges.js';
import { scopeOf } from './scope.js';

/** An exchange without what was sent and received. */
export interface ExchangeSummary extends Scope {
  id: string;
  purpose: Purpose;
  step: string;
  number: number;
  outcome: ExchangeOutcome;
  latencyMs: number;
}

/** In milliseconds since 1970. */
interface LastCalls {
  provider: string;
  any: number;
  ok: number | null;
  held: number | null;
}

/** The small, quick reads of someone who browses a store. */
export class Explore {
  constructor(
    private readonly db: Database,
    private readonly exchanges: Exchanges,
  ) {}

  /** Differs once a run has gained a trial, an exchange or an event, or this scoring has ended. */
  async ownRevision(runId: string, scoringId: string): Promise<string> {
    const { db } = this;
    const rows = db.fn.countAll().as('n');
    const counts = await db
      .selectNoFrom([
        db.selectFrom('trials').select(rows).where('scoring_id', '=', scoringId).as('trials'),
        db.selectFrom('exchanges').select(rows).where('run_id', '=', runId).as('exchanges'),
        db.selectFrom('run_events').select(rows).where('run_id', '=', runId).as('events'),
        db.selectFrom('scorings').select('complete').where('id', '=', scoringId).as('complete'),
      ])
      .executeTakeFirstOrThrow();
    return [scoringId, ...Object.values(counts)].join(' ');
  }

  /** Also differs once any other scoring has begun or ended, since a report draws on other runs. */
  async revision(runId: string, scoringId: string): Promise<string> {
    const { all, complete } = await this.db
      .selectFrom('scorings')
      .select(({ fn }) => [fn.countAll().as('all'), fn.sum('complete').as('complete')])
      .executeTakeFirstOrThrow();
    return `${await this.ownRevision(runId, scoringId)} ${all} ${complete}`;
  }

  /** How many labels people have given. Labels are only ever added. */
  async humanLabels(): Promise<number> {
    const { n } = await this.db
      .selectFrom('judgments')
      .select(({ fn }) => fn.countAll().as('n'))
      .where('source', '=', 'person')
      .executeTakeFirstOrThrow();
    return Number(n);
  }

  /** When each provider's latest call of any purpose began, and its latest search that was answered or was refused for the account. */
  async lastCalls(runId: string): Promise<LastCalls[]> {
    return this.db
      .selectFrom('exchanges')
      .select(({ fn }) => {
        const search = (outcome: ExchangeOutcome) =>
          fn
            .max<number | null>('started_at')
            .filterWhere('purpose', '=', 'search')
            .filterWhere('outcome', '=', outcome);
        return ['provider', fn.max<number>('started_at').as('any'), search('ok').as('ok'), search('held').as('held')];
      })
      .where('run_id', '=', runId)
      .groupBy('provider')
      .execute();
  }

  /** Every attempt that was made for one query, in order of time. */
  async exchangesOf(runId: string, queryId: string): Promise<ExchangeSummary[]> {
    const rows = await this.db
      .selectFrom('exchanges')
      .select(['id', 'query_id', 'provider', 'repeat', 'region', 'purpose', 'step', 'number', 'outcome', 'latency_ms'])
      .where('run_id', '=', runId)
      .where('query_id', '=', queryId)
      .orderBy('started_at')
      .orderBy('number')
      .orderBy('id')
      .execute();
    return rows.map((row) => {
      const { id, purpose, step, number, outcome } = row;
      return { id, ...scopeOf(row), purpose, step, number, outcome, latencyMs: row.latency_ms };
    });
  }

  async exchange(runId: string, id: string): Promise<Exchange | undefined> {
    const row = await this.db
      .selectFrom('exchanges')
      .select(['query_id', 'provider', 'repeat', 'region', 'step'])
      .where('run_id', '=', runId)
      .where('id', '=', id)
      .executeTakeFirst();
    return row && (await this.exchanges.of(runId, scopeOf(row), row.step)).find((exchange) => exchange.id === id);
  }
}
