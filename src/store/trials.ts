import type { Trial, TrialKey, TrialState, TrialSummary } from '../core/trial.js';
import type { Database } from './driver.js';
import type { Tables } from './schema.js';
import { scopeColumns, scopeOf } from './scope.js';
import type { GroupWriter } from './writer.js';

const KEY = ['query_id', 'provider', 'repeat', 'region'] as const;
const SUMMARY = [...KEY, 'state', 'score', 'facts'] as const;
const PAGE = 1000;

function toSummary(row: Pick<Tables['trials'], (typeof SUMMARY)[number]>): TrialSummary {
  const { query_id: queryId, provider, repeat, region, state, score } = row;
  return { queryId, provider, repeat, region, state, score, facts: JSON.parse(row.facts) };
}

function toTrial(row: Tables['trials']): Trial {
  return { ...toSummary(row), detail: JSON.parse(row.detail) };
}

/** What each scoring made of each trial. A trial with no row is pending. */
export class Trials {
  constructor(
    private readonly db: Database,
    private readonly writer: GroupWriter,
  ) {}

  save(scoringId: string, trial: Trial): Promise<void> {
    const { queryId, provider, repeat, region, state, score } = trial;
    const [facts, detail] = [JSON.stringify(trial.facts), JSON.stringify(trial.detail)];
    const row = { scoring_id: scoringId, query_id: queryId, provider, repeat, region, state, score, facts, detail };
    return this.writer.write('trials', row);
  }

  async get(scoringId: string, key: TrialKey): Promise<Trial | undefined> {
    const row = await this.#of(scoringId)
      .selectAll()
      .where((row) => row.and(scopeColumns(key)))
      .executeTakeFirst();
    return row && toTrial(row);
  }

  /** In no particular order. */
  async ofQueries(scoringId: string, queryIds: readonly string[]): Promise<Trial[]> {
    if (queryIds.length === 0) return [];
    return (await this.#of(scoringId).selectAll().where('query_id', 'in', queryIds).execute()).map(toTrial);
  }

  /** In no particular order. */
  async summaries(scoringId: string): Promise<TrialSummary[]> {
    const summaries: TrialSummary[] = [];
    for await (const page of this.pages(scoringId)) summaries.push(...page);
    return summaries;
  }

  async *pages(scoringId: string): AsyncGenerator<TrialSummary[]> {
    const first = this.#of(scoringId)
      .select(SUMMARY)
      .orderBy('query_id')
      .orderBy('provider')
      .orderBy('repeat')
      .orderBy('region')
      .limit(PAGE);
    for (let page = first; ; ) {
      const rows = await page.execute();
      yield rows.map(toSummary);
      const last = rows[PAGE - 1];
      if (!last) return;
      const { queryId, provider, repeat, region } = scopeOf(last);
      page = first.where(({ eb, refTuple, tuple }) =>
        eb(refTuple(...KEY), '>', tuple(queryId, provider, repeat, region)),
      );
    }
  }

  async counts(scoringId: string): Promise<{ provider: string; state: TrialState; trials: number }[]> {
    const rows = await this.#of(scoringId)
      .select(({ fn }) => ['provider', 'state', fn.countAll().as('trials')])
      .groupBy(['provider', 'state'])
      .execute();
    return rows.map((row) => ({ ...row, trials: Number(row.trials) }));
  }

  #of(scoringId: string) {
    return this.db.selectFrom('trials').where('scoring_id', '=', scoringId);
  }
}
