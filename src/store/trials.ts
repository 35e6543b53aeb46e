import type { Trial, TrialDetail, TrialFacts, TrialKey, TrialState, TrialSummary } from '../core/trial.js';
import type { Driver } from './driver.js';
import type { Tables } from './schema.js';
import { scopeColumns, scopeOf } from './scope.js';
import { PACKED_FROM, type Packing, type TextRow, type Texts } from './texts.js';
import type { GroupWriter } from './writer.js';

const KEY = ['query_id', 'provider', 'repeat', 'region'] as const;
const SUMMARY = [...KEY, 'state', 'score', 'facts'] as const;
const PAGE = 1000;

type Row = Tables['trials'];
/**
 * Hits are kept once for all scorings. Long ones are a text of their own, named by `#` and its id. Short ones stay in
 * the row of the run's first scoring, which later ones name by `@` and its id.
 */
type StoredDetail = Omit<TrialDetail, 'hits'> & { hits: TrialDetail['hits'] | string };

/** Takes the long parts of the detail out of its row. */
export async function packTrial(store: Texts, runId: string, row: Row, detail: StoredDetail): Promise<Packing<Row>> {
  const texts: TextRow[] = [];
  const pack = (value: unknown): Promise<string> =>
    store.packJson(runId, scopeOf(row), 'result', JSON.stringify(value), texts);
  const hits = await pack(detail.hits ?? []);
  return { row: { ...row, detail: await pack(hits.startsWith('#') ? { ...detail, hits } : detail) }, texts };
}

/** What each scoring made of each trial. A trial with no row is pending. */
export class Trials {
  readonly #origins = new Map<string, { runId: string; firstScoringId: string }>();

  constructor(
    private readonly driver: Driver,
    private readonly writer: GroupWriter,
    private readonly texts: Texts,
  ) {}

  async save(scoringId: string, trial: Trial): Promise<void> {
    const { queryId, provider, repeat, region, state, score } = trial;
    const origin = await this.#originOf(scoringId);
    const kept =
      origin && origin.firstScoringId !== scoringId ? await this.#sharing(origin.firstScoringId, trial) : trial.detail;
    const [facts, detail] = [JSON.stringify(trial.facts), JSON.stringify(kept)];
    const whole = { scoring_id: scoringId, query_id: queryId, provider, repeat, region, state, score, facts, detail };
    const runId = detail.length < PACKED_FROM.result ? undefined : origin?.runId;
    const { row, texts } = runId ? await packTrial(this.texts, runId, whole, kept) : { row: whole, texts: [] };
    await this.writer.write('trials', row, texts);
  }

  async get(scoringId: string, key: TrialKey): Promise<Trial | undefined> {
    const row = await this.#row(scoringId, key);
    return row && this.#toTrial(row);
  }

  /** In no particular order. */
  async ofQueries(scoringId: string, queryIds: readonly string[]): Promise<Trial[]> {
    if (queryIds.length === 0) return [];
    const rows = await this.#of(scoringId).selectAll().where('query_id', 'in', queryIds).execute();
    return Promise.all(rows.map((row) => this.#toTrial(row)));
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
      yield rows.map((row) => this.#toSummary(row));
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

  /** Each provider's trials that are done, how many of them failed, and what one failure said. */
  async finished(scoringId: string): Promise<{ provider: string; done: number; errors: number; example?: string }[]> {
    // A failed trial is not always in the state of error. In JSON no text can look like a key with an object.
    const failed = ['facts', 'like', '%"failure":{%'] as const;
    const rows = await this.#of(scoringId)
      .select(({ fn }) => [
        'provider',
        fn.countAll().as('done'),
        fn
          .countAll()
          .filterWhere(...failed)
          .as('errors'),
        fn
          .min<string | null>('facts')
          .filterWhere(...failed)
          .as('facts'),
      ])
      .where('state', '!=', 'pending')
      .groupBy('provider')
      .execute();
    return rows.map(({ provider, done, errors, facts }) => ({
      provider,
      done: Number(done),
      errors: Number(errors),
      example: facts === null ? undefined : this.driver.health.json<TrialFacts>(facts).failure?.message,
    }));
  }

  async #originOf(scoringId: string): Promise<{ runId: string; firstScoringId: string } | undefined> {
    if (!this.#origins.has(scoringId)) {
      const scorings = this.driver.db.selectFrom('scorings');
      const first = await scorings
        .select(['run_id as runId', 'id as firstScoringId'])
        .where('run_id', '=', scorings.select('run_id').where('id', '=', scoringId))
        .orderBy('number')
        .executeTakeFirst();
      if (first) this.#origins.set(scoringId, first);
    }
    return this.#origins.get(scoringId);
  }

  /** The trial's detail, naming the hits of that earlier scoring where its row holds the same. */
  async #sharing(scoringId: string, trial: Trial): Promise<StoredDetail> {
    const { detail } = trial;
    const row = detail.hits?.length ? await this.#row(scoringId, trial) : undefined;
    if (!row || row.state === 'pending' || row.detail.startsWith('#')) return detail;
    const { hits } = this.driver.health.json<StoredDetail>(row.detail);
    return JSON.stringify(hits) === JSON.stringify(detail.hits) ? { ...detail, hits: `@${scoringId}` } : detail;
  }

  async #hitsOf(row: Row, hits: StoredDetail['hits']): Promise<TrialDetail['hits']> {
    if (typeof hits !== 'string') return hits;
    if (!hits.startsWith('@')) return this.texts.readJson(hits);
    const first = await this.get(hits.slice(1), scopeOf(row));
    if (!first) throw this.driver.health.error('damaged', 'a trial is missing');
    return first.detail.hits;
  }

  #row(scoringId: string, key: TrialKey): Promise<Row | undefined> {
    return this.#of(scoringId)
      .selectAll()
      .where((row) => row.and(scopeColumns(key)))
      .executeTakeFirst();
  }

  #toSummary(row: Pick<Row, (typeof SUMMARY)[number]>): TrialSummary {
    const { query_id: queryId, provider, repeat, region, state, score } = row;
    return { queryId, provider, repeat, region, state, score, facts: this.driver.health.json(row.facts) };
  }

  async #toTrial(row: Row): Promise<Trial> {
    const detail = await this.texts.readJson<StoredDetail>(row.detail);
    const hits = await this.#hitsOf(row, detail.hits);
    return { ...this.#toSummary(row), detail: { ...detail, hits } };
  }

  #of(scoringId: string) {
    return this.driver.db.selectFrom('trials').where('scoring_id', '=', scoringId);
  }
}
