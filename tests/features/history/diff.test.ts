import { describe, expect, it } from 'vitest';
import { grade } from '../../support/model.js';
import { fairJudge, reader } from '../../support/model-run.js';
import { providerIn } from '../../support/project.js';
import { httpProvider, numberedQueries, results, send } from '../../support/server.js';
import { changing, noteCodes } from './support.js';

describe('diff', () => {
  it('fails the gate on a drop, and shows the flips, errors and cost', async () => {
    const world = { alpha: () => true, beta: (i) => i > 0 };
    const folder = await changing(world);
    const base = await folder.run();
    expect(await folder.cli(['diff'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('nothing to compare'),
    });
    world.alpha = (i, response) => (i < 4 ? send(response, 500, {}) : i >= 12);
    world.beta = (i) => i !== 1;
    const next = await folder.run();

    const diff = await folder.json(['diff', base.run.id, next.run.id, '--fail-on-regression'], { code: 1 });
    expect(diff).toMatchObject({ same_series: true, metric: 'ar@10', differences: [], notes: [] });
    expect(diff.regressions).toEqual([{ provider: 'alpha', message: expect.stringContaining('from 100.0% to 70.0%') }]);
    const { score, metrics } = providerIn(diff, 'alpha');
    expect(score).toMatchObject({ n: 40, test: 'mcnemar', moved: 'down', gained: [], difference: { value: -0.3 } });
    expect(score.p_adjusted).toBeCloseTo(2 * 0.5 ** 12, 10);
    expect(metrics.error_rate).toEqual({ base: 0, next: 0.1 });
    expect(metrics.cost_per_query_usd.base).toBeCloseTo(0.005, 10);
    expect(providerIn(diff, 'beta').score).toMatchObject({
      moved: null,
      lost: [{ query_id: 'q1' }],
      gained: [{ query_id: 'q0' }],
    });

    expect(await folder.cli(['diff'])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/alpha .* 12 \/ 0 .* worse/),
    });
    expect((await folder.diff(next, base)).regressions).toEqual([]);
  });

  it('compares only the queries whose text and criteria are unchanged, whatever their ids', async () => {
    const folder = await changing({ alpha: () => true });
    const base = await folder.run();
    const edit = (i) => (i < 15 ? { answers: ['other'] } : i < 20 ? { id: `renamed${i}`, notes: 'New.' } : {});
    folder.write(
      'queries.jsonl',
      numberedQueries(42, edit).filter(({ id }) => id !== 'q39'),
    );
    const diff = await folder.diff(base, await folder.run());
    expect(diff.queries).toEqual({ shared: 24, changed: 15, added: 2, removed: 1, cards_rebuilt: 0 });
    expect(diff).toMatchObject({ regressions: [], providers: [{ score: { n: 24, next: 1 } }] });
  });

  it('does not blame a provider for a smaller K, and still sees a drop at the shared depth', async () => {
    const world = { alpha: (i) => (i < 20 ? true : { results: results(i).results.toReversed() }) };
    const folder = await changing(world);
    const base = await folder.run();
    folder.change({ results: 1 });
    const diff = await folder.diff(base, await folder.run());
    expect(diff).toMatchObject({ metric: 'ar@1', regressions: [], providers: [{ score: { base: 0.5, next: 0.5 } }] });
    expect(diff.differences).toEqual([{ setting: 'results', base: 10, next: 1, changes_scores: true }]);
    world.alpha = () => true;
    expect((await folder.diff(base, await folder.run())).regressions).toHaveLength(1);
  });

  it('does not blame a provider for a harsher judge, and says that no score was compared', async () => {
    const models = { writer: reader, fair: fairJudge, harsh: () => grade('INCORRECT') };
    const judgedBy = (llm, name) => ({ models: { answer: llm.model('writer'), judge: llm.model(name) } });
    const folder = await changing(
      { alpha: () => true },
      { queries: numberedQueries(8), models, settings: (llm) => judgedBy(llm, 'fair') },
    );
    const base = await folder.run();
    folder.change(judgedBy(folder.llm, 'harsh'));
    await folder.run();
    const { code, stdout, stderr } = await folder.cli(['diff', base.run.id, '--json', '--fail-on-regression']);
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/^Could not tell: alpha: No scores were compared: the change of judge/),
    ]);
    expect(JSON.parse(stdout)).toMatchObject({
      metric: null,
      providers: [{ score: null, metrics: { error_rate: { next: 0 } } }],
    });
  });

  it('leaves failed calls out of the scores when the retries differ', async () => {
    const world = { alpha: () => true };
    const folder = await changing(world);
    folder.change({ retries: 1 });
    const base = await folder.run();
    folder.change({});
    world.alpha = (i, response) => i >= 10 || send(response, 400, {});
    const diff = await folder.diff(base, await folder.run());
    expect(diff).toMatchObject({
      regressions: [],
      providers: [{ score: { n: 30 }, metrics: { error_rate: { next: 0.25 } } }],
    });
  });

  it('follows a renamed provider, and names a changed one beside its drop', async () => {
    const folder = await changing({ alpha: () => true, beta: () => true, gamma: (i) => i > 20 });
    const base = await folder.run();
    const { search } = folder;
    folder.change({
      providers: [httpProvider('alpha', search, { name: 'first' }), httpProvider('gamma', search, { name: 'beta' })],
    });
    const diff = await folder.diff(base, await folder.run());
    expect(providerIn(diff, 'first')).toMatchObject({
      base_name: 'alpha',
      metrics: { cost_per_query_usd: { next: null } },
    });
    expect(diff.providers_removed).toEqual(['gamma']);
    expect(diff.regressions).toEqual([
      { provider: 'beta', message: expect.stringMatching(/settings changed too: .*url/) },
    ]);
  });

  it('compares recall and nDCG only within one pool', async () => {
    const world = { alpha: () => true };
    const folder = await changing(world, {
      queries: numberedQueries(6),
      settings: () => ({ models: undefined, grade_results: true }),
    });
    const base = await folder.run();
    expect((await folder.diff(base, await folder.run())).providers[0].metrics).toHaveProperty(['ndcg@10']);
    world.alpha = (i) => i > 0;
    const diff = await folder.diff(base, await folder.run());
    expect(Object.keys(diff.providers[0].metrics).filter((name) => /^(ndcg|recall|mrr)/.test(name))).toEqual(['mrr']);
    expect(noteCodes(diff)).toEqual(['other_pool']);
  });

  it('compares runs on rebuilt cards, and says that they were rebuilt', async () => {
    const carded = (fact) =>
      numberedQueries(8, (i) => ({
        scoring_card: `COMPLETENESS CRITERIA\n- Does it give ${i < 5 ? fact : 'the answer'}?`,
      }));
    const judge = ({ user }) => grade(/<answer>\s*answer\d/.test(user) ? 'Complete' : 'Irrelevant');
    const world = { alpha: () => true };
    const folder = await changing(world, { queries: carded('the old fact'), models: { writer: reader, judge } });
    const base = await folder.run();
    folder.write('queries.jsonl', carded('the new fact'));
    world.alpha = () => false;
    const diff = await folder.diff(base, await folder.run());
    expect(diff).toMatchObject({ metric: 'card_score', queries: { shared: 8, cards_rebuilt: 5 } });
    expect(diff.regressions[0].message).toContain('5 cards were rebuilt');
  });

  it('uses the test that allows for early stopping, on the queries that were asked', async () => {
    const folder = await changing({ alpha: () => true, beta: () => false }, { queries: numberedQueries(100) });
    const base = await folder.run();
    folder.change({ stop_when_decided: true });
    const next = await folder.run();
    const diff = await folder.diff(base, next);
    expect(providerIn(diff, 'beta').score).toMatchObject({
      test: 'betting',
      n: providerIn(next, 'beta').trials.answered,
    });
    expect(noteCodes(diff)).toEqual(['stopped_early']);
  });

  it('finds the last finished run of the series', async () => {
    const folder = await changing({ alpha: () => true }, { queries: numberedQueries(4) });
    await folder.run();
    const wanted = await folder.run();
    await folder.run({ limit: 2 });
    folder.change({ budget_usd: 0.011 });
    expect((await folder.run()).run.complete).toBe(false);
    folder.change({});
    await folder.run({ new: true });
    expect((await folder.gate()).base.id).toBe(wanted.run.id);
  });
});
