import { createServer } from 'node:http';
import Sqlite from 'better-sqlite3';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { statusFailure } from '../../src/http/classify.js';
import { saysTooLong } from '../../src/http/refusals.js';
import { readToolReply } from '../../src/providers/mcp/read.js';
import { bench, codesOf, valuesOf } from '../support/model-run.js';
import { providerIn } from '../support/project.js';
import { numberedQueries, numberOf, results, send, serve } from '../support/server.js';

const replyOf = (status, body) => ({ status, headers: {}, body: Buffer.from(JSON.stringify(body)) });
const QUOTA = 'You exceeded your current quota, please check your plan and billing details.';
const said = ({ warnings }) => warnings.map(({ message }) => message).join('\n');
const against = (provider, more = {}, queries = numberedQueries(3)) =>
  bench({
    queries,
    models: {},
    settings: () => ({ models: undefined, providers: [{ name: 'it', ...provider }], ...more }),
  });

describe('an error is classed by its words', () => {
  it.each([
    [429, { error: { message: QUOTA } }, 'no_credit'],
    [429, { error: { message: QUOTA, status: 'RESOURCE_EXHAUSTED' } }, 'throttled'],
    [429, { error: { details: { error_code: 'enforced_spend_limit_reached' } } }, 'no_credit'],
    [529, { error: { type: 'overloaded_error', message: 'Overloaded' } }, 'throttled'],
    [500, { error: 'Our rate limiter crashed.' }, 'unavailable'],
    [400, { error: 'Cannot parse "what is a usage limit".' }, 'refused'],
  ])('%i %j is %s', (status, body, kind) => {
    expect(statusFailure(replyOf(status, body), 'what is a usage limit').kind).toBe(kind);
  });

  it.each([
    ['Your request has been blocked due to excessive requests. Please reduce the rate of requests.', 'throttled'],
    ['This request exceeds the pay-as-you-go limit. You can increase your limit on the Tavily dashboard.', 'no_credit'],
    ['Quota exceeded for this project.', 'throttled'],
    ['The request was throttled.', 'throttled'],
    ['You have exceeded your credits limit.', 'no_credit'],
    ['Incorrect API key provided.', 'bad_key'],
  ])('an MCP tool that says "%s" is %s, whether or not it marks the error', (error, kind) => {
    const content = [{ type: 'text', text: `Tavily API error: ${JSON.stringify({ error })}` }];
    for (const isError of [true, undefined])
      expect(readToolReply(replyOf(200, { isError, content }), {}, 'a query', 0).failure.kind).toBe(kind);
  });

  it.each([
    "This model's maximum context length is 128000 tokens.",
    'prompt is too long: 210000 tokens > 200000 maximum',
    'The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).',
    'Input is too long for requested model.',
    'the request exceeds the available context size, try increasing it',
  ])('"%s" is a conversation that outgrew the context', (words) => expect(saysTooLong(words)).toBe(true));
});

describe('a 403 that is not about the key', () => {
  const page = (html) => serve((_, response) => send(response, 403, html, { 'content-type': 'text/html' }));
  const PROXY = '<!DOCTYPE html><html><head><title>Blocked by policy</title></head></html>';
  const JSON_OFF =
    '<!doctype html>\n<title>403 Forbidden</title>\n<p>You don&#39;t have the permission to access the requested resource.</p>';

  it.each([
    ['tavily', PROXY, /Blocked by policy.*proxy/, /refused the key/],
    ['searxng', JSON_OFF, /search\.formats/, /proxy|key/],
    ['searxng', PROXY, /proxy/, /refused the key/],
  ])('from %s leaves the trials pending, and names the cause', async (use, html, cause, misleading) => {
    const report = await (await against({ use, base_url: (await page(html)).url, api_key: 'key-0123456789' })).run();
    expect(providerIn(report, 'it').trials.pending).toBe(3);
    expect(said(report)).toMatch(cause);
    expect(said(report)).not.toMatch(misleading);
  });

  it('from a proxy that will not open a tunnel leaves the trials pending too', async () => {
    const proxy = createServer().on('connect', (_, socket) => socket.end('HTTP/1.1 403 Forbidden\r\n\r\n'));
    await new Promise((listening) => proxy.listen(0, '127.0.0.1', listening));
    vi.stubEnv('http_proxy', `http://127.0.0.1:${proxy.address().port}`);
    vi.stubEnv('no_proxy', '');
    onTestFinished(() => {
      vi.unstubAllEnvs();
      proxy.close();
    });
    const base_url = (await page(PROXY)).url;
    const report = await (await against({ use: 'tavily', base_url, api_key: 'key-0123456789' })).run();
    expect(providerIn(report, 'it').trials.pending).toBe(3);
    expect(said(report)).toMatch(/403.*HTTPS_PROXY/);
  });
});

it("a failure of the account that an earlier release stored as the provider's error is not scored again", async () => {
  let find = (_, response) => send(response, 400, { error: 'No.' });
  const user = await bench({ find: (...given) => find(...given) });
  await user.run();
  const file = new Sqlite(user.path('.searchproof/store.db'));
  file.prepare("update exchanges set body = ? where purpose = 'search'").run(Buffer.from('Too many requests.'));
  file.close();
  expect(providerIn(await user.rescore(), 'alpha').trials).toMatchObject({ pending: 2, error: 0 });
  find = (request) => results(numberOf(request));
  expect(valuesOf(await user.run(), 'alpha').accuracy).toBe(1);
});

describe('an OpenAI research job', () => {
  const content = [{ type: 'output_text', text: 'A report.', annotations: [] }];
  const done = {
    status: 'completed',
    output: [
      { type: 'web_search_call', action: { type: 'search' } },
      { type: 'message', content },
    ],
    usage: { input_tokens: 0, output_tokens: 0 },
    tool_usage: { web_search: { num_requests: 4 } },
  };
  async function jobs(ending) {
    const server = await serve(({ method }) => ({
      id: 'resp_1',
      ...(method === 'POST' ? { status: 'queued' } : ending()),
    }));
    const provider = { use: 'openai-research', base_url: server.url, api_key: 'key-0123456789', concurrency: 1 };
    const submits = () => server.requests.filter(({ method }) => method === 'POST').length;
    return { ...(await against(provider, { protocol: 'research' })), submits };
  }

  it('that fails on quota is no score, stops the others, and is planned and submitted again', async () => {
    let ending = { status: 'failed', error: { code: 'server_error', message: QUOTA }, usage: null };
    const { run, rescore, submits } = await jobs(() => ending);
    const stopped = await run();
    expect([providerIn(stopped, 'it').trials.pending, submits()]).toEqual([3, 1]);
    expect(codesOf(stopped)).toContain('no_credit');
    ending = done;
    const plans = [];
    const report = await run({ approve: (plan) => plans.push(plan) > 0 });
    expect([plans[0].calls[0].calls, submits(), providerIn(report, 'it').retried]).toEqual([3, 4, 0]);
    expect(providerIn(report, 'it').metrics.search_cost_usd.value).toBeCloseTo(3 * 0.04, 9);
    expect(providerIn(await rescore(), 'it').metrics).toEqual(providerIn(report, 'it').metrics);
  });

  it('that is throttled is submitted once more', async () => {
    const endings = [{ status: 'failed', error: { code: 'rate_limit_exceeded', message: 'Slow down.' } }];
    const { run, submits } = await jobs(() => endings.shift() ?? done);
    expect([providerIn(await run(), 'it').trials.empty, submits()]).toEqual([3, 4]);
  });

  it('that the vendor itself fails still counts against it', async () => {
    const { run } = await jobs(() => ({ status: 'failed', error: { code: 'server_error', message: 'It broke.' } }));
    expect(providerIn(await run(), 'it').trials.error).toBe(3);
  });
});

it("Anthropic's overload is waited out, with no doubt about whether the job was taken", async () => {
  const server = await serve((_, response) =>
    server.requests.length === 1
      ? send(response, 529, { error: { type: 'overloaded_error', message: 'Overloaded' } }, { 'retry-after': '0' })
      : { content: [{ type: 'text', text: 'A report.' }], stop_reason: 'end_turn' },
  );
  const provider = { use: 'anthropic-research', base_url: server.url, api_key: 'key-0123456789' };
  const report = await (await against(provider, { protocol: 'research' }, numberedQueries(1))).run();
  expect([report.run.complete, server.requests.length]).toEqual([true, 2]);
});

it("the plan warns of queries that are past a vendor's limit", async () => {
  const queries = [
    { id: 'long', query: 'x'.repeat(401) },
    { id: 'wordy', query: 'a '.repeat(76) },
    { id: 'fits', query: 'x'.repeat(400) },
  ];
  const { url } = await serve(() => ({}));
  const providers = ['tavily', 'brave', 'exa'].map((use) => ({ use, base_url: url, api_key: 'key-0123456789' }));
  const warnings = [];
  await (await against({}, { providers }, queries)).run({ approve: (plan) => warnings.push(...plan.warnings) < 0 });
  expect(warnings.filter(({ code }) => code === 'query_too_long').map(({ message }) => message)).toEqual([
    expect.stringMatching(/^tavily.*400 characters.*1 query is too long, such as "long"/),
    expect.stringMatching(/^brave.*75 words.*1 query is too long, such as "wordy"/),
  ]);
});
