import { describe, expect, it } from 'vitest';
import { listRuns } from '../../src/report/listing.js';
import { anytimeShare } from '../../src/stats/betting.js';
import { sum } from '../../src/stats/describe.js';
import { seededRandom } from '../../src/stats/random.js';
import { served } from '../server/support.js';
import { bench, reader } from '../support/model-run.js';
import { project, providerIn } from '../support/project.js';
import { httpProvider, numberedQueries, numberOf, results, serve } from '../support/server.js';

describe('early stopping, in 1,000 seeded simulations', () => {
  it('gives intervals that hold although the sampling stopped at a lucky moment', () => {
    const random = seededRandom(3);
    const covered = Array.from({ length: 1000 }, () => {
      const values = [];
      const lucky = () => values.length >= 30 && sum(values) / values.length > 0.6 + 1 / Math.sqrt(values.length);
      while (values.length < 300 && !lucky()) values.push(Number(random() < 0.6));
      const { low, high } = anytimeShare(values);
      return Number(low <= 0.6 && 0.6 <= high);
    });
    expect(sum(covered)).toBeGreaterThanOrEqual(950);
  });
});

describe('a run that stops when it is decided', () => {
  it('drops who is behind, ends once settled, is complete with the rest skipped, and comes out the same when rescored', async () => {
    const right = { '/best': (i) => i % 10 > 0, '/poor': (i) => i % 5 === 0, '/fair': (i) => i % 10 > 2 };
    const server = await serve((request) => results(numberOf(request), right[request.path](numberOf(request))));
    const providers = ['best', 'poor', 'fair'].map((name) => httpProvider(name, server, { usd_per_1k: 10 }));
    const user = project({
      'q.jsonl': numberedQueries(400),
      'searchproof.yaml': { queries: 'q.jsonl', stop_when_decided: true, providers },
    });
    const report = await user.json(['run', '--yes']);
    const asked = (name) => server.requests.filter(({ path }) => path === `/${name}`).length;

    expect(report.run.complete).toBe(true);
    expect(report.verdicts).toMatchObject([{ pick: 'best', tied: [], status: 'settled' }]);
    expect(report.early_stopping.map(({ provider, behind }) => [provider, behind])).toEqual([
      ['poor', 'best'],
      ['best', null],
      ['fair', null],
    ]);
    expect(asked('poor')).toBeLessThan(asked('fair'));
    expect(asked('best')).toBe(asked('fair'));
    expect(providerIn(report, 'poor').trials).toMatchObject({
      answered: asked('poor'),
      skipped: 400 - asked('poor'),
      pending: 0,
    });
    expect(report.early_stopping[0].saved_usd).toBeCloseTo((400 - asked('poor')) / 100, 8);
    expect(report.pairs.map(({ test }) => test)).toEqual(['betting', 'betting', 'betting']);
    const progress = await (await served(user)).latest('progress');
    expect(progress.providers).toMatchObject(['best', 'poor', 'fair'].map(asked).map((n) => ({ done: n, total: n })));

    const calls = server.requests.length;
    const rescored = await user.json(['rescore']);
    expect([rescored.providers, rescored.pairs]).toEqual([report.providers, report.pairs]);
    expect(server.requests).toHaveLength(calls);
    expect((await user.cli(['report', '--full'])).stdout).toContain('dropped, behind best');
  });

  it('had enough queries also beside a baseline, and what it skipped is not listed as pending', async () => {
    const folder = await bench({
      queries: numberedQueries(150),
      providers: ['best', 'poor', 'no-search'],
      find: (request) => results(numberOf(request), request.path === '/best'),
      models: { writer: reader },
      settings: () => ({ stop_when_decided: true, concurrency: 2 }),
    });
    const report = await folder.run();
    expect(providerIn(report, 'best').trials.skipped).toBeGreaterThan(0);
    expect
      .soft(report.trust[0])
      .toMatchObject({ status: 'good', message: expect.stringContaining('enough to decide') });

    const listed = await folder.inStore(async (store, { id }) => {
      await store.runs.saveScoring({ ...(await store.runs.latestScoring(id)), complete: false });
      return listRuns(store);
    });
    expect(listed).toMatchObject([{ complete: false, trials: 450, pending: 0 }]);
  });
});
