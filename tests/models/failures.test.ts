import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { VENDORS } from '../../src/models/vendors.js';
import { grade } from '../support/model.js';
import { bench, codesOf, fairJudge, isCanary, reader, searcher, valuesOf } from '../support/model-run.js';
import { providerIn } from '../support/project.js';
import { httpProvider, numberedQueries, numberOf, results, send, serve } from '../support/server.js';
import { lookupOn, WIRES } from './wires.js';

const refusing = (status, message, more) => (_, response) => send(response, status, { error: { message, ...more } });
const said = (report) => report.warnings.map(({ message }) => message).join('\n');

/** Runs with a model that is broken, then mends it and runs again. */
async function brokenThenMended(broken, { mended = reader, name = 'writer', settings = {} } = {}) {
  let script = broken;
  const world = await bench({
    queries: numberedQueries(12),
    models: { writer: reader, [name]: (...given) => script(...given) },
    settings: () => ({ concurrency: 1, ...settings }),
  });
  const stopped = await world.run();
  const bought = world.search.requests.length;
  script = mended;
  const resumed = await world.run();
  expect(stopped.run.complete).toBe(false);
  expect(providerIn(stopped, 'alpha').trials).toMatchObject({ ungraded: 0, error: 0 });
  expect(resumed.run).toMatchObject({ id: stopped.run.id, complete: true });
  expect(providerIn(resumed, 'alpha').trials.answered).toBe(12);
  expect(valuesOf(resumed, 'alpha').accuracy).toBe(1);
  expect(world.search.requests).toHaveLength(12);
  return { stopped, bought };
}

describe('a model that cannot work stops the run, which goes on once it is mended', () => {
  it.each([
    ['does not exist', refusing(404, 'The model `writer` does not exist'), /does not exist.*Check its "model"/],
    ['has reached a spend limit', refusing(400, 'You have reached your specified API usage limits.'), /no credit/],
    [
      "has reached its contract's limit",
      refusing(429, 'Stop.', { type: 'rate_limit_error', details: { error_code: 'contract_spend_limit_reached' } }),
      /no credit/,
    ],
    [
      'has no prepaid credit',
      refusing(429, 'Your prepayment credits are depleted.', { status: 'RESOURCE_EXHAUSTED' }),
      /no credit/,
    ],
    ['ends each reply in an error', () => ({ text: 'It is ans', finish: 'error' }), /ended in an error/],
    ['sends empty replies', () => '', /empty reply/],
  ])('it %s', async (_, broken, message) => {
    const { stopped, bought } = await brokenThenMended(broken);
    expect(bought).toBe(1);
    expect(said(stopped)).toMatch(message);
  });

  it('it dies midway', async () => {
    let calls = 0;
    const dying = (turn, response) => (++calls > 2 ? send(response, 400, { error: 'Gone.' }) : reader(turn));
    const { stopped, bought } = await brokenThenMended(dying);
    expect(providerIn(stopped, 'alpha').trials.answered).toBe(2);
    expect(bought).toBeLessThan(8);
  });

  it('it fails only at the second turn of an agent', async () => {
    const broken = (turn, response) =>
      turn.toolResults.length > 0
        ? refusing(400, 'It is missing a thought_signature.')(turn, response)
        : searcher(turn);
    const { stopped, bought } = await brokenThenMended(broken, { mended: searcher, settings: { protocol: 'agent' } });
    expect(bought).toBe(2);
    expect(said(stopped)).toMatch(/thought_signature.*under "use"/);
  });

  it('it is the judge, and then no search is bought', async () => {
    const { bought } = await brokenThenMended(refusing(400, 'No.'), { name: 'referee', mended: fairJudge });
    expect(bought).toBe(0);
  });

  it('it is a judge whose replies can never be read', async () => {
    const { run, search } = await bench({
      queries: numberedQueries(12),
      models: { writer: reader, referee: () => 'Hmm.' },
    });
    expect(codesOf(await run())).toContain('model_unproven');
    expect(search.requests).toHaveLength(2);
  });

  const CUT = { text: 'It is ans', finish: 'length' };
  const onlyOnce = (works, broken) => {
    let calls = 0;
    return (turn) => (isCanary(turn) || calls++ === 0 ? works(turn) : broken);
  };

  it.each([
    ['is cut off after its first answer', { writer: onlyOnce(reader, CUT) }],
    ['is a judge that passes the canaries, and is then cut off', { writer: reader, referee: onlyOnce(fairJudge, CUT) }],
    ['is a judge that passes the canaries, and then rambles', { writer: reader, referee: onlyOnce(fairJudge, 'Hmm.') }],
  ])('it %s', async (_, models) => {
    const { run, search } = await bench({ queries: numberedQueries(40), models, settings: () => ({ concurrency: 1 }) });
    const report = await run();
    expect(report.run.complete).toBe(false);
    expect(said(report)).toMatch(/failed on 8 queries in a row/);
    expect(search.requests.length).toBeLessThan(20);
  });

  it("it is one row's own model, while the other rows' works", async () => {
    const { run, search, change, llm } = await bench({
      queries: numberedQueries(12),
      models: { writer: reader, small: () => CUT },
    });
    const rows = [{}, { answer_model: llm.model('small') }];
    change({
      models: { answer: llm.model('writer') },
      providers: rows.map((own, at) => httpProvider(`row${at}`, search, own)),
    });
    expect(codesOf(await run())).toContain('model_unproven');
    expect(search.requests).toHaveLength(4);
  });

  it('with exit code 3', async () => {
    const { cli } = await bench({ models: { writer: refusing(404, 'No such model.') } });
    expect((await cli(['run', '--yes'])).code).toBe(3);
  });
});

describe("a reply that is not whole is never the provider's wrong answer", () => {
  it('where every answer is cut off, the run stops until the cap is raised', async () => {
    const writer = (turn) =>
      turn.request.json.max_tokens > 4096 ? reader(turn) : { text: 'It is ans', finish: 'length' };
    const { run, change, llm, search } = await bench({ queries: numberedQueries(6), models: { writer } });
    const stopped = await run();
    expect(providerIn(stopped, 'alpha').trials.pending).toBe(6);
    expect(said(stopped)).toMatch(/max_output_tokens/);
    change({ models: { answer: llm.model('writer', { max_output_tokens: 8000 }) } });
    expect(valuesOf(await run(), 'alpha').accuracy).toBe(1);
    expect(search.requests).toHaveLength(6);
  });

  it.each([
    [{ text: 'It is ans', finish: 'length' }, /max_output_tokens/],
    [{ text: 'It is ans', finish: 'error' }, /ended in an error/],
    [{ text: 'I cannot help.', finish: 'content_filter' }, /declined the request \(content_filter\)/],
  ])('%j on one query leaves it ungraded, wherever that query comes', async (reply, reason) => {
    for (const odd of ['question 0', 'question 1']) {
      const report = await (
        await bench({ models: { writer: (turn) => (turn.user.includes(odd) ? reply : reader(turn)) } })
      ).run();
      expect(providerIn(report, 'alpha').trials).toMatchObject({ answered: 1, ungraded: 1 });
      expect(valuesOf(report, 'alpha').accuracy).toBe(1);
      expect(said(report)).toMatch(reason);
    }
  });

  it('an error inside a reply is retried', async () => {
    let calls = 0;
    const writer = (turn) => (calls++ === 0 ? { text: 'It is', finish: 'error' } : reader(turn));
    const { run } = await bench({ queries: numberedQueries(1), models: { writer }, settings: () => ({ retries: 1 }) });
    expect(valuesOf(await run(), 'alpha').accuracy).toBe(1);
  });

  it('a judge that is cut off is paid once, and the cap is named', async () => {
    const referee = (turn) =>
      isCanary(turn) ? fairJudge(turn) : { text: grade('CORRECT').slice(0, 20), finish: 'length' };
    const { run, judged } = await bench({ queries: numberedQueries(1), models: { writer: reader, referee } });
    expect(said(await run())).toMatch(/judge.*max_output_tokens/);
    expect(judged('referee')).toHaveLength(1);
  });
});

describe('a server that cuts the prompt in silence', () => {
  const filler = 'The committee published its annual report on regional transport. '.repeat(60);
  const find = (request) => {
    const padding = Array.from({ length: 9 }, (_, at) => ({
      url: `https://p.example/${at}`,
      title: 'P',
      text: filler,
    }));
    const found = results(numberOf(request)).results.slice(1);
    return { results: request.path === '/wordy' ? [...found, ...padding] : found };
  };

  it('stops the run, and the answers are asked for again once its window is larger', async () => {
    let window = 4096;
    const writer = (turn) => ({
      text: reader({ ...turn, user: turn.user.slice(-4 * window) }),
      usage: { prompt_tokens: Math.min(window, Math.ceil(turn.user.length / 5)), completion_tokens: 5 },
    });
    const { run, search } = await bench({
      queries: numberedQueries(4),
      providers: ['terse', 'wordy'],
      find,
      models: { writer },
    });
    const stopped = await run();
    expect(said(stopped)).toMatch(/cut the prompt to 4,096 tokens.*OLLAMA_CONTEXT_LENGTH/);
    expect(providerIn(stopped, 'wordy').trials.pending).toBe(4);
    window = 32_768;
    expect(valuesOf(await run(), 'wordy').accuracy).toBe(1);
    expect(search.requests).toHaveLength(8);
  });

  it.each([
    ['OpenAI Responses', 2000, 'stops'],
    ['Anthropic', 2000, 'stops'],
    ['Anthropic', 4096, 'stops'],
    ['Anthropic', 4100, 'is believed'],
  ])('on %s, a count of %i for 23,000 characters %s', async (wire, input_tokens, outcome) => {
    const { model, reply } = WIRES[wire];
    const server = await serve(() => ({ ...reply(false), usage: { input_tokens, output_tokens: 5 } }));
    const search = await serve(() => ({
      results: find({ path: '/wordy', params: new Map([['q', '0']]) }).results.slice(-6),
    }));
    const report = await (await lookupOn(server, model, { providers: [httpProvider('wordy', search)] })).run();
    expect(/cut the prompt/.test(said(report))).toBe(outcome === 'stops');
  });
});

describe('the report names the model that answered', () => {
  const answering = (nameOf) => (turn, response) =>
    send(response, 200, { model: nameOf(), choices: [{ message: { content: reader(turn) }, finish_reason: 'stop' }] });

  it('and warns when it changes within a run', async () => {
    let calls = 0;
    const report = await (await bench({ models: { writer: answering(() => `writer-${++calls}`) } })).run();
    expect(report.method.settings.models_that_answered).toEqual([
      'openai-compatible:writer answered as writer-1 and writer-2',
    ]);
    expect(codesOf(report)).toContain('model_changed');
  });

  it('and warns when it changes within a series', async () => {
    let name = 'writer-may';
    const { run } = await bench({ models: { writer: answering(() => name) } });
    await run();
    expect(codesOf(await run())).not.toContain('model_changed');
    name = 'writer-june';
    expect(said(await run())).toMatch(/writer-june.*writer-may/);
  });
});

it('an unfinished run goes on with the default model that it began with, and a new run takes the new one', async () => {
  let credit = 2;
  const server = await serve((_, response) =>
    credit-- > 0 ? WIRES.Google.reply(false) : send(response, 402, { error: 'No credit.' }),
  );
  const google = { ...VENDORS.google };
  onTestFinished(() => {
    Object.assign(VENDORS.google, google);
    vi.unstubAllEnvs();
  });
  for (const variable of Object.values(VENDORS).flatMap(({ keyVariables }) => keyVariables)) vi.stubEnv(variable, '');
  vi.stubEnv('GEMINI_API_KEY', 'key-0123456789');
  Object.assign(VENDORS.google, { baseUrl: server.url, usual: google.formerly });
  const { run } = await bench({ settings: () => ({ models: undefined, protocol: 'agent' }) });
  const begun = await run();
  expect(begun.run.complete).toBe(false);

  [VENDORS.google.usual, credit] = [google.usual, Infinity];
  const asked = () => new Set(server.requests.splice(0).map(({ path }) => /gemini[^:]+/.exec(path)[0]));
  expect((await run()).run).toMatchObject({ id: begun.run.id, complete: true });
  expect((await run({ continue: begun.run.id })).run.id).toBe(begun.run.id);
  expect(asked()).toEqual(new Set([google.formerly]));
  expect((await run()).run.id).not.toBe(begun.run.id);
  expect(asked()).toEqual(new Set([google.usual]));
});
