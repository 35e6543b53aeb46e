import { InputError } from '../core/errors.js';
import { digest, type JsonObject } from '../core/json.js';
import type { Run, RunEvent, Scoring } from '../core/run.js';
import { atomically, type Database, type Driver } from './driver.js';
import type { Health } from './health.js';
import type { Tables } from './schema.js';

/** The share of a store's exchanges whose removal is worth rewriting the rest. */
const MUCH = 0.1;

function toRun(health: Health, row: Tables['runs']): Run {
  return {
    id: row.id,
    kind: row.kind,
    identity: row.identity,
    createdAt: row.created_at,
    design: health.json(row.design),
  };
}

function toScoring(health: Health, row: Tables['scorings']): Scoring {
  const { id, number, series } = row;
  const columns = { id, runId: row.run_id, number, series, setVersion: row.set_version, createdAt: row.created_at };
  return {
    ...columns,
    complete: row.complete === 1,
    ...health.json<Omit<Scoring, keyof typeof columns | 'complete'>>(row.content),
  };
}

/** Runs, their scorings, and what happened in them. */
export class Runs {
  private readonly db: Database;

  constructor(private readonly driver: Driver) {
    this.db = driver.db;
  }

  /** Adds a run, or updates it when a provider or further queries have joined it. */
  async save({ id, kind, identity, createdAt, design }: Run): Promise<void> {
    await this.db
      .insertInto('runs')
      .values({ id, kind, identity, created_at: createdAt, design: JSON.stringify(design) })
      .onConflict((conflict) => conflict.column('id').doUpdateSet({ identity, design: JSON.stringify(design) }))
      .execute();
  }

  /** Newest first. A comparison counts once it has a scoring. */
  async list({ kind = 'comparison', identity }: { kind?: Run['kind']; identity?: string } = {}): Promise<Run[]> {
    let select = this.#newestFirst(kind).selectAll();
    if (identity !== undefined) select = select.where('identity', '=', identity);
    return (await select.execute()).map((row) => toRun(this.driver.health, row));
  }

  /** The runs whose last finished scoring is in this series, newest first. */
  async ofSeries(series: string): Promise<Pick<Run, 'id' | 'createdAt'>[]> {
    const later = this.db
      .selectFrom('scorings')
      .select(({ fn }) => ['run_id', fn.max('number').as('number')])
      .where('complete', '=', 1)
      .groupBy('run_id')
      .as('latest');
    const members = this.db
      .selectFrom('scorings')
      .innerJoin(later, (join) =>
        join.onRef('latest.run_id', '=', 'scorings.run_id').onRef('latest.number', '=', 'scorings.number'),
      )
      .select('scorings.run_id')
      .where('series', '=', series);
    return this.#newestFirst('comparison')
      .select(['id', 'created_at as createdAt'])
      .where('id', 'in', members)
      .execute();
  }

  async get(id: string): Promise<Run | undefined> {
    const row = await this.db.selectFrom('runs').selectAll().where('id', '=', id).executeTakeFirst();
    return row && toRun(this.driver.health, row);
  }

  /** The comparison with this id, or with an id that begins so; the latest if none is named. */
  async find(name = 'latest'): Promise<Run> {
    const ids = (await this.#newestFirst('comparison').select('id').execute()).map(({ id }) => id);
    const matches = name === 'latest' ? ids.slice(0, 1) : ids.filter((id) => id.startsWith(name));
    const run = matches.length === 1 && matches[0] ? await this.get(matches[0]) : undefined;
    if (run) return run;
    if (ids.length === 0) throw new InputError('This store has no runs yet. Start one with "searchproof run".');
    const fault = matches.length > 1 ? `Several runs begin with "${name}"` : `There is no run "${name}"`;
    throw new InputError(`${fault}. "searchproof runs" lists them.`);
  }

  /** Deletes a run and gives its space back. Query sets and shared judgments stay, since other runs may rest on them. */
  async remove(id: string): Promise<void> {
    const { own, all } = await this.db
      .selectFrom('exchanges')
      .select(({ fn }) => [fn.countAll().filterWhere('run_id', '=', id).as('own'), fn.countAll().as('all')])
      .executeTakeFirstOrThrow();
    await atomically(this.db, async (db) => {
      const scorings = db.selectFrom('scorings').select('id').where('run_id', '=', id);
      await db.deleteFrom('trials').where('scoring_id', 'in', scorings).execute();
      for (const table of [
        'texts',
        'exchanges',
        'intents',
        'charges',
        'run_events',
        'scorings',
        'unpacked_runs',
      ] as const) {
        await db.deleteFrom(table).where('run_id', '=', id).execute();
      }
      await db.deleteFrom('judgments').where('only_for', '=', id).execute();
      await db.deleteFrom('runs').where('id', '=', id).execute();
    });
    await this.driver.shrink(Number(own) >= MUCH * Number(all));
  }

  async saveScoring({ id, runId, number, series, setVersion, createdAt, complete, ...rest }: Scoring): Promise<void> {
    const changing = { complete: Number(complete), content: JSON.stringify(rest) };
    await this.db
      .insertInto('scorings')
      .values({ id, run_id: runId, number, series, set_version: setVersion, created_at: createdAt, ...changing })
      .onConflict((conflict) => conflict.column('id').doUpdateSet(changing))
      .execute();
  }

  /** Oldest first. */
  async scorings(runId: string): Promise<Scoring[]> {
    return (
      await this.db.selectFrom('scorings').selectAll().where('run_id', '=', runId).orderBy('number').execute()
    ).map((row) => toScoring(this.driver.health, row));
  }

  async latestScoring(runId: string): Promise<Scoring> {
    const select = this.db.selectFrom('scorings').selectAll().where('run_id', '=', runId);
    return toScoring(this.driver.health, await select.orderBy('number', 'desc').limit(1).executeTakeFirstOrThrow());
  }

  async lastFinishedScoring(runId: string): Promise<Scoring | undefined> {
    return (await this.scorings(runId)).findLast(({ complete }) => complete);
  }

  /** Adds an event that happens now. With no `scoringId`, it holds for every scoring. */
  async note(runId: string, kind: string, data: JsonObject = {}, scoringId: string | null = null): Promise<void> {
    await this.addEvent({ runId, scoringId, kind, data, at: Date.now() });
  }

  async addEvent(event: RunEvent): Promise<void> {
    const { runId, scoringId, kind, data, at } = event;
    await this.db
      .insertInto('run_events')
      .values({ id: digest(event), run_id: runId, scoring_id: scoringId, kind, data: JSON.stringify(data), at })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  /** Oldest first. */
  async events(runId: string): Promise<RunEvent[]> {
    const rows = await this.db
      .selectFrom('run_events')
      .selectAll()
      .where('run_id', '=', runId)
      .orderBy('at')
      .orderBy('id')
      .execute();
    return rows.map(({ scoring_id, kind, data, at }) => ({
      runId,
      scoringId: scoring_id,
      kind,
      data: this.driver.health.json(data),
      at,
    }));
  }

  /** The ids of the runs that have an event of this kind. */
  async withEvents(kind: string): Promise<string[]> {
    const rows = await this.db.selectFrom('run_events').select('run_id').distinct().where('kind', '=', kind).execute();
    return rows.map(({ run_id }) => run_id);
  }

  async countEvents(runId: string, kind: string): Promise<number> {
    return (
      await this.db.selectFrom('run_events').select('id').where('run_id', '=', runId).where('kind', '=', kind).execute()
    ).length;
  }

  #newestFirst(kind: Run['kind']) {
    const select = this.db
      .selectFrom('runs')
      .where('kind', '=', kind)
      .orderBy('created_at', 'desc')
      .orderBy('id', 'desc');
    return kind === 'tool' ? select : select.where('id', 'in', this.db.selectFrom('scorings').select('run_id'));
  }
}
