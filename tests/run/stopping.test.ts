import { describe, expect, it } from 'vitest';
import { Race } from '../../src/run/race.js';
import { anytimeShare } from '../../src/stats/betting.js';
import { ascending, quantile, sum } from '../../src/stats/describe.js';
import { seededRandom } from '../../src/stats/random.js';
import { served } from '../server/support.js';
import { project, providerIn } from '../support/project.js';
import { httpProvider, numberedQueries, numberOf, results, serve } from '../support/server.js';

const QUERIES = 500;
/** As many queries are under way as at the default concurrency. */
const LEAD = 16;

function simulate(shares) {
  const random = seededRandom(11);
  return Array.from({ length: 1000 }, () => {
    const runners = shares.map((share, index) => ({ name: `p${index}`, band: 'web', share }));
    const race = new Race(runners, []);
    let calls = 0;
    for (let position = 0; position < QUERIES; position++) {
      const asked = runners.filter(
        ({ name }) => !race.stops.some(({ provider, through }) => provider === name && position >= through),
      );
      calls += asked.length;
      race.observe(
        new Map(asked.map(({ name, share }) => [name, Number(random() < share)])),
        position,
        position + LEAD,
      );
    }
    return { calls, dropped: race.stops.filter(({ behind }) => behind).map(({ provider }) => provider) };
  });
}

describe('early stopping, in 1,000 seeded simulations', () => {
  it('halves the calls when one provider leads by 15 points, and keeps the leader', () => {
    const runs = simulate([0.7, 0.7, 0.85, 0.7]);
    const median = quantile(ascending(runs.map(({ calls }) => calls)), 0.5);
    expect(median).toBeLessThanOrEqual((4 * QUERIES) / 2);
    expect(runs.filter(({ dropped }) => dropped.includes('p2')).length).toBeLessThanOrEqual(50);
  });

  it('seldom drops one of four equal providers', () => {
    const wrong = simulate([0.7, 0.7, 0.7, 0.7]).filter(({ dropped }) => dropped.length > 0).length;
    expect(wrong).toBeLessThanOrEqual(50);
  });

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
  it('drops who is behind, is complete with the rest skipped, and comes out the same when rescored', async () => {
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
    expect(report.verdicts).toMatchObject([{ pick: 'best', tied: [] }]);
    expect(report.early_stopping.map(({ provider, behind }) => [provider, behind])).toEqual([
      ['poor', 'best'],
      ['fair', 'best'],
      ['best', null],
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
    expect((await user.cli(['report'])).stdout).toContain('dropped, behind best');
  });
});
