import { describe, expect, it } from 'vitest';
import { RUN_SCOPE } from '../../src/core/exchange.js';
import { Review } from '../../src/features/review/desk.js';
import { buildReport, loadRunData } from '../../src/protocols/composed.js';
import { renderReport } from '../../src/protocols/render.js';
import { between, grade } from '../support/model.js';
import { bench, codesOf, fairJudge, isCanary, reader, valuesOf } from '../support/model-run.js';
import { providerIn } from '../support/project.js';
import { httpProvider, numberedQueries, numberOf, results, send } from '../support/server.js';

/** A judge that passes its canaries and judges recall fairly, but does this with answers. */
const onAnswers = (script) => (turn, response) =>
  isCanary(turn) || between('answer', turn.user) === undefined ? fairJudge(turn) : script(turn, response);

describe('a model judge', () => {
  it('is asked again after an unreadable reply, and then the trial is ungraded with the raw reply kept', async () => {
    const referee = onAnswers((turn) =>
      turn.user.includes('question 0') && turn.user.includes('could not be read')
        ? grade('CORRECT')
        : 'NOT_ATTEMPTED, rawmark',
    );
    const { run, judged, inStore } = await bench({ models: { writer: reader, referee } });
    const { trials, metrics } = providerIn(await run(), 'alpha');
    expect(trials).toMatchObject({ answered: 1, ungraded: 1 });
    expect(metrics.accuracy).toMatchObject({ value: 1, n: 1 });
    expect(judged('referee')).toHaveLength(4);
    const exchanges = await inStore((store, { id }) => store.exchanges.of(id, { ...RUN_SCOPE, queryId: 'q1' }));
    expect(exchanges.filter(({ attempt }) => attempt.reply.body.includes('rawmark'))).toHaveLength(2);
  });

  it('that fails gives no grade, never a wrong one', async () => {
    const referee = onAnswers((_, response) => send(response, 500, {}));
    const { run } = await bench({ models: { writer: reader, referee } });
    expect(providerIn(await run(), 'alpha')).toMatchObject({
      trials: { ungraded: 2 },
      metrics: { accuracy: { value: null } },
    });
  });

  it.each(['CORRECT', 'INCORRECT'])('that always says %s is caught by the canaries, first', async (label) => {
    const { cli, llm } = await bench({ models: { writer: reader, referee: () => grade(label) } });
    const { stdout, stderr } = await cli(['run', '--yes', '--json']);
    expect(stderr).toContain('failed its canaries');
    expect(codesOf(JSON.parse(stdout))).toContain('canary_failed');
    expect(isCanary(llm.asked[0])).toBe(true);
  });

  it('judges an input once across providers and runs, and a time-sensitive one once per run', async () => {
    const { run, judged } = await bench({
      queries: numberedQueries(2, (i) => ({ time_sensitive: i === 1 })),
      providers: ['alpha', 'beta', 'gamma'],
    });
    await run();
    await run({ new: true });
    const asked = (tag) =>
      judged('referee', tag)
        .map(({ user }) => between('query', user))
        .sort();
    expect(asked('answer')).toEqual(['question 0', 'question 1', 'question 1']);
    expect(asked('result')).toEqual(asked('answer'));
  });

  it('keeps the earlier judgments when another judge rescores', async () => {
    const models = { writer: reader, referee: fairJudge };
    const { run, rescore, change, llm, inStore } = await bench({ models });
    await run();
    models.harsh = onAnswers(() => grade('INCORRECT'));
    change({ models: { answer: llm.model('writer'), judge: llm.model('harsh') } });
    expect(valuesOf(await rescore(), 'alpha').accuracy).toBe(0);
    const kept = await inStore((store) => store.judgments.list({ kind: 'answer' }));
    expect(kept.filter(({ queryId }) => queryId === 'q0').map(({ label }) => label.value)).toEqual([
      'CORRECT',
      'INCORRECT',
    ]);
  });

  it('decides answer recall in retrieval, and leaves out only the depths that it cannot tell', async () => {
    const referee = (turn) =>
      isCanary(turn) ? fairJudge(turn) : turn.user.includes('Elsewhere') ? 'no idea' : grade('CORRECT');
    const { run } = await bench({
      queries: [{ query: 'question 0', correct_looks_like: 'a word' }],
      models: { referee },
    });
    const report = await run();
    expect(report.run.protocol).toBe('retrieval');
    expect(valuesOf(report, 'alpha')).toMatchObject({ 'ar@5': 1, 'ar@10': 1 });
    expect(valuesOf(report, 'alpha')).not.toHaveProperty('ar@1');
  });

  it('is noted when it is of the same family as the answerer', async () => {
    const { run } = await bench({
      models: { 'gpt-5-mini': reader, 'openai/o3': fairJudge },
      settings: ({ model }) => ({ models: { answer: model('gpt-5-mini'), judge: model('openai/o3') } }),
    });
    expect(codesOf(await run())).toContain('same_family');
  });

  it('checks sources that are described in prose', async () => {
    const referee = (turn) =>
      between('cited', turn.user)
        ? grade(turn.user.includes('two.example') ? 'CORRECT' : 'INCORRECT')
        : fairJudge(turn);
    const writer = ({ user }) =>
      user.includes('question 0') ? 'See https://two.example/0.' : 'See https://one.example/1.';
    const queries = numberedQueries(2, () => ({ acceptable_sources: 'the second site, or its mirrors' }));
    const { run } = await bench({ queries, models: { writer, referee } });
    expect(valuesOf(await run(), 'alpha').acceptable_source).toBe(0.5);
  });
});

describe('criteria that state no fact', () => {
  const referee = (turn) => {
    if (isCanary(turn)) return fairJudge(turn);
    if (turn.system.includes('DESCRIBED')) return grade(turn.user.includes('It is answer') ? 'STATED' : 'DESCRIBED');
    const reference = between('evidence', turn.user) ?? between('card', turn.user) ?? between('criteria', turn.user);
    return grade(reference?.includes(between('answer', turn.user)) ? 'CORRECT' : 'INCORRECT');
  };

  it("are checked against the card, or else all providers' evidence", async () => {
    const { run, judged } = await bench({
      queries: [
        { query: 'question 0', correct_looks_like: 'the current CFO' },
        { query: 'question 1', correct_looks_like: 'It is answer1' },
        { query: 'question 2', correct_looks_like: 'the current CFO', scoring_card: 'The CFO is answer2.' },
      ],
      providers: ['alpha', 'beta'],
      find: (request) => results(numberOf(request), request.path === '/alpha'),
      models: { writer: ({ user }) => user.match(/answer\d/)?.[0] ?? 'Jane Invented', referee },
      settings: () => ({ protocol: 'lookup' }),
    });
    const report = await run();
    expect(report.providers.map(({ metrics }) => metrics.accuracy)).toMatchObject([
      { value: 1, n: 3 },
      { value: 0, n: 3 },
    ]);
    expect(report.judged_against).toEqual({ gold: 1, card: 1, evidence: 1 });
    const evidence = judged('referee', 'evidence').map(({ user }) => between('evidence', user));
    expect(evidence).toEqual([expect.stringMatching(/Still nothing/), evidence[0]]);
  });
});

it('gives the evidence where the judge knows only CORRECT and INCORRECT, and so cannot say what criteria state', async () => {
  const referee = (turn) => (isCanary(turn) ? fairJudge(turn) : grade('CORRECT'));
  const queries = [{ query: 'question 0', correct_looks_like: 'the current CFO' }];
  const report = await (await bench({ queries, models: { writer: reader, referee } })).run();
  expect(valuesOf(report, 'alpha')).toMatchObject({ accuracy: 1, 'ar@1': 1 });
  expect(report.judged_against).toEqual({ gold: 0, card: 0, evidence: 1 });
});

it('leaves an answer to people when there is neither a fact nor any evidence', async () => {
  const { run, stored } = await bench({
    queries: [{ query: 'question 0' }],
    find: () => ({ results: [] }),
    models: { writer: () => 'Jane Invented', referee: onAnswers(() => grade('CORRECT')) },
  });
  await run();
  expect(await stored()).toMatchObject([{ state: 'ungraded', facts: { judged: [{ kind: 'answer', label: null }] } }]);
});

it('counts a failed search once an added provider has brought evidence', async () => {
  const { run, change, search } = await bench({
    queries: [{ query: 'question 0', correct_looks_like: 'the current CFO' }],
    providers: ['down'],
    find: (request, response) => (request.path === '/down' ? send(response, 500, {}) : results(0)),
    models: { writer: reader, referee: onAnswers(() => grade('CORRECT')) },
  });
  const first = await run();
  expect(providerIn(first, 'down').trials.ungraded).toBe(1);
  change({ providers: ['down', 'alpha'].map((name) => httpProvider(name, search, { usd_per_1k: 5 })) });
  const report = await run({ continue: first.run.id });
  expect([valuesOf(report, 'alpha').accuracy, valuesOf(report, 'down').accuracy]).toEqual([1, 0]);
});

describe('a panel', () => {
  const dissenter = onAnswers((turn) => grade(turn.user.includes('question 0') ? 'INCORRECT' : 'CORRECT'));

  it('goes by its majority, reports its agreement and queues its splits', async () => {
    const { run, stored } = await bench({
      models: { writer: reader, one: fairJudge, two: dissenter, three: fairJudge },
    });
    const report = await run();
    expect(valuesOf(report, 'alpha').accuracy).toBe(1);
    expect(await renderReport(report, 'md')).toMatch(/agreed on 50\.0%.* of 2 distinct answers/);
    expect(report.panel).toMatchObject({
      agreement: { value: 0.5, n: 2 },
      splits: [{ query_id: 'q0', votes: ['CORRECT', 'INCORRECT', 'CORRECT'] }],
    });
    expect((await stored()).filter(({ facts }) => facts.judged[0].queued).map(({ queryId }) => queryId)).toEqual([
      'q0',
    ]);
  });

  it('leaves a tie ungraded', async () => {
    const { run } = await bench({ models: { writer: reader, one: fairJudge, two: dissenter } });
    expect(providerIn(await run(), 'alpha').trials).toMatchObject({ answered: 1, ungraded: 1 });
  });
});

it('lets people grade what no judge could, and a failed search then counts too', async () => {
  const { run, stored, inStore } = await bench({
    queries: [{ query: 'question 0', correct_looks_like: 'a name' }],
    providers: ['alpha', 'down'],
    find: (request, response) => (request.path === '/down' ? send(response, 500, {}) : results(0)),
    models: { writer: reader },
  });
  expect((await run()).providers.map(({ trials }) => trials.ungraded)).toEqual([1, 1]);
  const [{ subject, queued }] = (await stored())[0].facts.judged;
  expect(queued).toBe(true);
  const report = await inStore(async (store, latest) => {
    await new Review(await loadRunData(store, latest)).record({ grader: 'a', kind: 'answer' }, [
      { subject, value: 'CORRECT' },
    ]);
    return buildReport(store, latest);
  });
  expect(report.providers.map(({ metrics }) => metrics.accuracy.value)).toEqual([1, 0]);
  expect(report.providers[1].trials.error).toBe(1);
});
