import { describe, expect, it } from 'vitest';
import { byWorth, hasRoom } from '../../../src/features/history/chosen.js';
import { chooseRoutes, crossFit, followChain, followRoutes } from '../../../src/features/history/policies/rules.js';
import { sectionsOf } from '../../../src/protocols/composed.js';
import { DECLINE, fairJudge, reader } from '../../support/model-run.js';
import { providerIn } from '../../support/project.js';
import { httpProvider, numberedQueries, results, send } from '../../support/server.js';
import { answerIn, study } from '../review/study.js';
import { changing, trustIn } from './support.js';

const priced = (folder, prices) =>
  folder.change({
    providers: Object.entries(prices).map(([name, usd_per_1k]) => httpProvider(name, folder.search, { usd_per_1k })),
  });

describe('policies', () => {
  it('sends each type to the provider that is better at it', async () => {
    const queries = numberedQueries(60, (i) => ({ type: i < 36 ? 'news' : 'law' }));
    const folder = await changing({ alpha: (i) => i < 36, beta: (i) => i >= 36 }, { queries });
    const report = await folder.run();
    expect(report.policies).toMatchObject([
      {
        rule: 'Send law to beta; the rest to alpha.',
        recommended: true,
        figures: { score: { value: 1, n: 60 }, cost_per_success_usd: { value: expect.closeTo(0.005, 10) } },
        best_single: { name: 'alpha', score: { value: 0.6 } },
      },
    ]);
    expect(
      sectionsOf(report)
        .slice(-2)
        .map(({ id }) => id),
    ).toEqual(['policies', 'trust']);
  });

  it('falls back on an error or no hits, never on a wrong result, and counts the wait for a failure', async () => {
    const slowFailure = (response) => void setTimeout(() => send(response, 400, {}), 300);
    const cheap = (i, response) => (i < 6 ? slowFailure(response) : i < 10 ? { results: [] } : i >= 15);
    const folder = await changing({ cheap, dear: () => true });
    priced(folder, { cheap: 1, dear: 10 });
    const report = await folder.run();
    const [policy] = report.policies;
    expect(policy).toMatchObject({ first: 'cheap', second: 'dear', fallback_rate: 0.25, recommended: false });
    expect(policy.figures.score.value).toBe(35 / 40);
    const paid = providerIn(report, 'cheap').metrics.total_cost_usd.value + 10 * 0.01;
    expect(policy.figures.cost_per_success_usd.value).toBeCloseTo(paid / 35, 10);
    expect(policy.figures.latency_p95_ms.value).toBeGreaterThan(290);
  });

  it('recommends a fallback that does as well for clearly less', async () => {
    const folder = await changing(
      { cheap: (i) => i % 4 > 0 || { results: [] }, dear: () => true },
      { queries: numberedQueries(200) },
    );
    priced(folder, { cheap: 1, dear: 10 });
    expect((await folder.run()).policies).toMatchObject([
      { recommended: true, reason: expect.stringContaining('costs clearly less') },
    ]);
  });

  it('falls back on a declined answer', async () => {
    const models = { writer: reader, referee: fairJudge };
    const folder = await changing(
      { alpha: (i) => i % 2 === 0, beta: (i) => i % 2 === 1 },
      { queries: numberedQueries(30), models },
    );
    const { policies } = await folder.run();
    expect((await folder.stored()).filter(({ detail }) => detail.answer === DECLINE)).toHaveLength(30);
    expect(policies).toMatchObject([{ fallback_rate: 0.5, recommended: true, figures: { score: { value: 1 } } }]);
  });

  it('keeps the second result even where the first was right, and an unknown price unknown', () => {
    const tries = [[{ score: 1, usd: null, ms: 5, unusable: true }], [{ score: 0, usd: 1, ms: 7, unusable: false }]];
    expect(followChain([0, 1], { tries })).toMatchObject([{ score: 0, usd: null, ms: 12 }]);
  });

  it('never scores a query by a rule that was chosen with it', () => {
    const cases = Array.from({ length: 40 }, (_, i) => ({
      type: `t${i % 3}`,
      tries: [[{ score: i % 2 }], [{ score: 1 }]],
    }));
    const follow = ({ seen, routes }, one) => {
      expect([seen.length, seen.includes(one)]).toEqual([32, false]);
      return followRoutes(routes, one);
    };
    expect(crossFit(cases, (seen) => ({ seen, routes: chooseRoutes(seen) }), follow)).toHaveLength(40);
  });
});

describe('a series', () => {
  it('pools days, each once, with the spread and the churn', async () => {
    const world = { alpha: () => true, beta: (i) => i < 20 };
    const folder = await changing(world);
    const first = await folder.runAt('2026-03-01T09:00:00Z');
    expect(first).not.toHaveProperty('history');
    const sameDay = await folder.runAt('2026-03-01T15:00:00Z');
    expect(providerIn(sameDay.history, 'beta')).toMatchObject({ days: 1, spread: null, churn: 0 });
    expect(trustIn(sameDay, 'another_day').status).toBe('unknown');

    world.beta = (i) => ({
      results: [{ url: `https://new.example/${i}`, text: 'New.' }, results(i, i < 24).results[1]],
    });
    const report = await folder.runAt('2026-03-02T09:00:00Z');
    const beta = providerIn(report.history, 'beta');
    expect(beta).toMatchObject({
      days: 2,
      mean: expect.closeTo(0.55),
      spread: expect.closeTo(Math.sqrt(0.005), 10),
      churn: 0.5,
      flipped: 0.1,
    });
    expect(beta.points.at(-1)).toMatchObject(providerIn(report, 'beta').metrics['ar@10']);
    expect(trustIn(report, 'another_day')).toMatchObject({
      status: 'good',
      message: expect.stringContaining('also picks alpha'),
    });

    Object.assign(world, { alpha: (i) => i < 10, beta: () => true });
    expect(trustIn(await folder.runAt('2026-03-03T09:00:00Z'), 'another_day')).toMatchObject({
      status: 'weak',
      message: expect.stringContaining('It picks alpha, ahead of beta'),
    });
  });

  it('does not pool a provider whose configuration changed, nor a run with another K', async () => {
    const folder = await changing({ alpha: () => true, beta: () => true });
    await folder.runAt('2026-03-01T09:00:00Z');
    const { search } = folder;
    folder.change({
      providers: [
        httpProvider('alpha', search),
        { ...httpProvider('beta', search), url: `${search.url}/beta?deep=1&q={{query}}` },
      ],
    });
    const { history } = await folder.runAt('2026-03-02T09:00:00Z');
    expect(history.providers.map(({ points }) => points.length)).toEqual([2, 1]);
    folder.change({ results: 5 });
    expect(await folder.run()).not.toHaveProperty('history');
  });

  it('reads other days first, and only so much', () => {
    const at = (time) => ({ id: time, createdAt: `2026-03-${time}:00:00Z` });
    const order = byWorth(at('09T12'), ['09T11', '08T10', '08T20', '01T10', '11T10'].map(at));
    expect(order.map(({ id }) => id)).toEqual(['08T20', '11T10', '01T10', '09T11', '08T10']);
    expect([hasRoom(0, 1e6), hasRoom(1, 60_000), hasRoom(2, 90_000), hasRoom(29, 30)]).toEqual([
      true,
      true,
      false,
      false,
    ]);
  });
});

describe('the trust lines', () => {
  const statuses = ({ trust }) => Object.fromEntries(trust.map(({ topic, status }) => [topic, status]));

  it('name each weakness of a small, partly read, failing run', async () => {
    const alpha = (i, response) => i >= 2 || send(response, 400, {});
    const options = {
      queries: numberedQueries(8),
      models: { writer: reader, referee: fairJudge },
      settings: () => ({ read_results: 1 }),
    };
    const report = await (await changing({ alpha }, options)).run();
    expect(statuses(report)).toEqual({
      size: 'weak',
      variety: 'unknown',
      origin: 'unknown',
      judge: 'weak',
      reading: 'weak',
      failures: 'weak',
      another_day: 'unknown',
    });
    expect(trustIn(report, 'reading').message).toBe(
      'The model read only the first 1 of 10 results. In 6 trials the answer was further down.',
    );
    expect(trustIn(report, 'failures').message).toContain('2 of 8 trials (25.0%)');
  });

  it('are good for a large, varied set from real use, until its criteria are edited', async () => {
    const queries = numberedQueries(120, (i) => ({ type: `t${i % 3}`, origin: 'support log' }));
    const folder = await changing({ alpha: () => true, beta: (i) => i > 3 }, { queries });
    const report = await folder.run();
    expect(statuses(report)).toMatchObject({
      size: 'good',
      variety: 'good',
      origin: 'good',
      reading: 'good',
      failures: 'good',
    });
    expect(trustIn(report, 'origin').message).toContain('support log (120)');
    folder.write('queries.jsonl', [{ ...queries[0], answers: ['nothing'] }, ...queries.slice(1)]);
    expect(trustIn(await folder.rescore({ queries: folder.path('queries.jsonl') }), 'origin').status).toBe('weak');
  });

  it("trust the judge once people's spot check agrees with it, and no longer when they disagree", async () => {
    const run = await study(30);
    const likeTheRules = (item) => (answerIn(item).includes('answer') ? 'CORRECT' : 'INCORRECT');
    await run.grade({ grader: 'ann' }, 20, likeTheRules);
    expect(trustIn(await run.report(), 'judge')).toMatchObject({
      status: 'good',
      message: expect.stringContaining('100.0% of 20 random answers'),
    });
    await run.grade({ grader: 'ann' }, 10, (item) => (likeTheRules(item) === 'CORRECT' ? 'INCORRECT' : 'CORRECT'));
    expect(trustIn(await run.report(), 'judge')).toMatchObject({
      status: 'weak',
      message: expect.stringContaining('too little agreement'),
    });
  });
});
