import { readFileSync, statSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { describe, expect, it, onTestFinished } from 'vitest';
import { blankTrial } from '../../src/core/trial.js';
import { openStore } from '../../src/store/store.js';
import { describeWithPostgres, ownPostgres } from '../support/postgres.js';
import { project } from '../support/project.js';

const AWKWARD = "nul \0, lone \ud800, emoji 🙂, '); drop table runs; --";
const scope = { queryId: 'q1', provider: 'é中', repeat: 0, region: '' };
const run = {
  id: 'r1',
  kind: 'comparison',
  identity: 'i',
  createdAt: '2026-01-01T00:00:00.000Z',
  design: { region: AWKWARD },
};
const scoring = {
  id: 's1',
  runId: 'r1',
  number: 1,
  series: 'x',
  setVersion: 'v',
  createdAt: run.createdAt,
  complete: false,
  texts: { AWKWARD },
};
const exchange = (id, body, rest = {}) => ({
  id,
  runId: 'r1',
  ...scope,
  purpose: 'search',
  step: 'search',
  number: 1,
  round: 0,
  outcome: 'ok',
  costUsd: 0.005,
  chargedUsd: 0.005,
  attempt: {
    request: { method: 'GET', url: AWKWARD },
    startedAt: 1.7e12 + 1,
    latencyMs: 0.1 + 0.2,
    reply: { status: 200, headers: {}, body },
    fault: null,
  },
  ...rest,
});

function contract(newLocation, markNewer) {
  const open = async (location) => {
    const store = await openStore(location ?? (await newLocation()), { create: true });
    onTestFinished(() => store.close());
    return store;
  };

  it('goes on writing after a first row with a value left undefined', async () => {
    const store = await open();
    await store.trials.save('s1', { ...blankTrial(scope, 'pending'), score: undefined });
    await store.trials.save('s1', { ...blankTrial(scope, 'empty'), score: 0 });
    expect(await store.trials.summaries('s1')).toMatchObject([{ state: 'empty', score: 0 }]);
  });

  it('gives back any text and any bytes exactly', async () => {
    const store = await open();
    const set = { version: 'v', source: AWKWARD, queries: [{ id: 'q1', query: AWKWARD }] };
    const exchanges = [
      exchange('e1', Buffer.from([0, 255, 0xed, 0xa0])),
      exchange('e2', Buffer.alloc(0), { number: 2 }),
    ];
    const trial = {
      ...blankTrial(scope, 'pending'),
      state: 'answered',
      score: 1 / 3,
      detail: { hits: [{ text: AWKWARD }] },
    };
    const judgment = {
      id: 'j',
      kind: 'answer',
      subject: 'h',
      judge: 'Zoë',
      source: 'person',
      runId: 'r1',
      queryId: 'q1',
      label: { AWKWARD },
      at: 5,
    };
    await store.sets.save(set, 'first');
    await store.sets.save(set, 'second');
    await store.runs.save(run);
    await store.runs.saveScoring(scoring);
    await Promise.all([
      ...exchanges.map((one) => store.exchanges.add(one)),
      store.trials.save('s1', trial),
      store.judgments.add(judgment),
    ]);
    expect(await store.sets.get('v')).toEqual({ ...set, firstSeen: 'first' });
    expect(await store.runs.find()).toEqual(run);
    expect(await store.runs.latestScoring('r1')).toEqual(scoring);
    expect(await store.exchanges.of('r1', scope, 'search')).toEqual(exchanges);
    expect(await store.trials.get('s1', scope)).toEqual(trial);
    expect(await store.judgments.about(['h'])).toEqual([judgment]);
  });

  it('counts a trial once however often it is written, and never changes an exchange', async () => {
    const store = await open();
    const trials = Array.from({ length: 2100 }, (_, i) =>
      blankTrial({ ...scope, queryId: `${i % 2 ? 'Q' : 'q'}-${i >> 1}` }, 'pending'),
    );
    await Promise.all([...trials, ...trials].map((trial) => store.trials.save('s1', trial)));
    await store.trials.save('s1', { ...trials[0], state: 'empty' });
    expect(await store.trials.summaries('s1')).toHaveLength(2100);
    expect(await store.trials.counts('s1')).toContainEqual({ provider: scope.provider, state: 'empty', trials: 1 });
    await store.exchanges.add(exchange('e1', Buffer.from('first')));
    await store.exchanges.add(exchange('e1', Buffer.from('second')));
    expect((await store.exchanges.of('r1', scope)).map(({ attempt }) => String(attempt.reply.body))).toEqual(['first']);
  });

  it('charges a call that was sent and never answered', async () => {
    const store = await open();
    for (const id of ['e1', 'lost'])
      await store.exchanges.addIntent({ id, runId: 'r1', ...scope, step: 'search', reservedUsd: 1, at: 1 });
    await store.exchanges.add(exchange('e1', Buffer.alloc(1)));
    expect(await store.exchanges.chargedUsd('r1')).toBeCloseTo(1.005, 12);
    expect(await store.exchanges.totals('r1')).toEqual([
      { purpose: 'search', provider: scope.provider, attempts: 1, throttled: 0, usd: 0.005 },
    ]);
  });

  it('lets one holder at a time work on a run', async () => {
    const location = await newLocation();
    const [one, other] = await Promise.all([open(location), open(location)]);
    await one.exclusively('r1', async () => {
      await expect(other.exclusively('r1', async () => 1)).rejects.toThrow('already working');
      expect(await other.exclusively('r2', async () => 2)).toBe(2);
    });
    expect(await other.exclusively('r1', async () => 3)).toBe(3);
  });

  it('refuses a store from a newer version', async () => {
    const location = await newLocation();
    await (await openStore(location, { create: true })).close();
    await markNewer(location);
    const error = await openStore(location, { create: true }).catch((cause) => cause);
    expect(error.message).toContain('newer searchproof');
    expect(error.message).not.toContain('store-password');
  });
}

describe('the SQLite store', () => {
  const markNewer = (path) => new Sqlite(path).exec('pragma user_version = 999').close();
  contract(() => project().path('deep/store.db'), markNewer);

  it('is readable by its owner only, and leaves a newer or foreign file untouched', async () => {
    const user = project({ 'notes.db': 'not a database, but long enough to have a header of its own' });
    await (await openStore(user.path('store.db'), { create: true })).close();
    expect(statSync(user.path('store.db')).mode & 0o077).toBe(0);
    markNewer(user.path('store.db'));
    new Sqlite(user.path('other.db')).exec('create table theirs (a)').close();
    for (const name of ['store.db', 'notes.db', 'other.db']) {
      const before = readFileSync(user.path(name));
      expect(await user.cli(['runs', '--store', name])).toMatchObject({
        code: 2,
        stderr: expect.stringContaining(name),
      });
      expect(readFileSync(user.path(name))).toEqual(before);
    }
  });

  it('does not blame the file when SQLite itself cannot be loaded', async () => {
    const { code, stderr } = await project().cli(['demo'], { env: { NODE_OPTIONS: '--no-addons' } });
    expect(code).toBe(2);
    expect(stderr).toMatch(/^SQLite does not load in Node v\d.* Run "npm rebuild better-sqlite3"/);
    expect(stderr).not.toContain('--store');
  });
});

describeWithPostgres('the Postgres store', () => {
  const postgres = ownPostgres();
  contract(postgres.database, (url) => postgres.query(url, 'update searchproof.store_format set version = 999'));
});
