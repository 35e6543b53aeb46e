import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import pg from 'pg';
import { describe, expect, it } from 'vitest';
import { digest } from '../../src/core/json.js';
import { withStore } from '../../src/store/store.js';
import { describeWithPostgres, ownPostgres } from '../support/postgres.js';
import { project, until } from '../support/project.js';
import { all } from './support.js';

const STORE = '.searchproof/store.db';
const textNumber = (number) => Array.from({ length: 9000 }, (_, i) => (number * 9000 + i) * 7919).join(' ');

/** The released store, with so many more long replies and trials in one run, written as that release wrote them. */
function oldStore(trials) {
  const user = project({ [STORE]: readFileSync(join(import.meta.dirname, '../fixtures/v1/store.db')) });
  const file = new Sqlite(user.path(STORE));
  file.pragma('journal_mode = WAL');
  const { id: scoringId, run_id: runId } = file.prepare('select * from scorings').get();
  const exchange = file.prepare("select * from exchanges where run_id = ? and purpose = 'search'").get(runId);
  const trial = file.prepare('select * from trials where scoring_id = ?').get(scoringId);
  const insert = (table, row) =>
    file.prepare(`insert into ${table} values (${Object.keys(row).map(() => '?')})`).run(Object.values(row));
  const ids = Array.from({ length: trials }, (_, number) => `long${number}`);
  for (const [number, id] of ids.entries()) {
    const hits = [{ url: 'https://one.example', title: 'é', text: textNumber(number), date: null }];
    insert('exchanges', { ...exchange, id, query_id: id, body: Buffer.from(JSON.stringify({ results: hits })) });
    insert('trials', { ...trial, query_id: id, provider: exchange.provider, detail: JSON.stringify({ hits }) });
  }
  const hashes = (sql, key) =>
    file
      .prepare(sql)
      .pluck()
      .all(key)
      .map((text) => digest(text))
      .sort();
  const expected = {
    bodies: hashes('select body from exchanges where run_id = ?', runId),
    details: hashes("select detail from trials where scoring_id = ? and query_id like 'long%'", scoringId),
  };
  file.close();
  const contentsAt = (location) =>
    withStore(location, { create: false }, async (store) => ({
      bodies: (await all(store.exchanges.stream(runId))).map(({ attempt }) => digest(attempt.reply.body)).sort(),
      details: (await store.trials.ofQueries(scoringId, ids))
        .map(({ detail }) => digest(JSON.stringify(detail)))
        .sort(),
    }));
  return { user, runId, expected, contentsAt };
}

describe('a store of format 1', () => {
  it('is compressed when it is opened, and is whole although that was killed', async () => {
    const { user, expected, contentsAt } = oldStore(120);
    const before = statSync(user.path(STORE)).size;
    const watcher = new Sqlite(user.path(STORE));
    const count = (table) => watcher.prepare(`select count(*) from ${table}`).pluck().get();
    const { child, done } = user.start(['runs']);
    await until(() => watcher.pragma('user_version', { simple: true }) === 2 && count('texts') > 0);
    child.kill('SIGKILL');
    await done;
    expect(count('unpacked_runs')).toBeGreaterThan(0);
    watcher.close();

    expect(await contentsAt(user.path(STORE))).toEqual(expected);
    expect(statSync(user.path(STORE)).size).toBeLessThan(0.35 * before);
  });
});

describeWithPostgres('a Postgres store of format 1', () => {
  const postgres = ownPostgres();

  it('is compressed, keeps its charges, and gives a removed run’s space back', async () => {
    const { user, runId, expected, contentsAt } = oldStore(20);
    const url = await postgres.database();
    await withStore(url, { create: true }, async () => {});
    const client = new pg.Client(url);
    await client.connect();
    await client.query(`set search_path to searchproof; drop table texts, unpacked_runs, charges;
      drop function charge() cascade; update store_format set version = 1`);
    const file = new Sqlite(user.path(STORE));
    for (const table of ['runs', 'scorings', 'exchanges', 'intents', 'trials']) {
      for (const row of file.prepare(`select * from ${table}`).raw().all())
        await client.query(`insert into ${table} values (${row.map((_, at) => `$${at + 1}`)})`, row);
    }
    file.close();
    await client.query('update exchanges set charged_usd = 0.25');
    const size = async () => Number((await client.query('select pg_database_size(current_database()) as n')).rows[0].n);

    const before = await size();
    expect(await contentsAt(url)).toEqual(expected);
    const packed = await size();
    expect(packed).toBeLessThan(before - 1e6);
    await withStore(url, { create: false }, async (store) => {
      const [some] = await all(store.exchanges.stream(runId));
      const charged = expected.bodies.length * 0.25;
      const intent = (id) => ({ ...some, id, reservedUsd: 1, at: 1 });
      expect(await store.limits.reserve(intent('a'), charged + 1.5)).toBe(true);
      expect(await store.limits.reserve(intent('b'), charged + 1.5)).toBe(false);
      for (const _ of [1, 2]) await store.exchanges.add({ ...some, id: 'a', chargedUsd: 0.5 });
      expect(await store.limits.reserve(intent('b'), charged + 1.5)).toBe(true);
      expect(await store.limits.chargedUsd(runId)).toBe(charged + 1.5);
      expect(await store.exchanges.chargedUsd(runId)).toBe(charged + 1.5);
      await store.runs.remove(runId);
    });
    expect(await size()).toBeLessThan(packed - 5e5);
    await client.end();
  });
});
