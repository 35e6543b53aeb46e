import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { project, providerIn } from '../../support/project.js';
import { numberedQueries, send, serve } from '../../support/server.js';
import { exaReply, KEY, ONE_HIT } from './support.js';

/** Every provider is aimed at the server. */
function setUp(server, providers, { queries = numberedQueries(4), env = {}, ...settings } = {}) {
  const aimed = providers.map((provider) => ({ base_url: server.url, ...provider }));
  const write = (more) =>
    user.write('searchproof.yaml', { queries: 'q.jsonl', providers: aimed, ...settings, ...more });
  const user = project({ 'q.jsonl': queries }, { EXA_API_KEY: KEY, BRAVE_API_KEY: KEY, SERPAPI_API_KEY: KEY, ...env });
  write();
  return { ...user, change: write };
}

describe('a server that allows one request a second', () => {
  it('is finished with no error, and its waits are no part of the latency', async () => {
    const accepted = [];
    const server = await serve(({ at }, response) => {
      if (at - (accepted.at(-1) ?? -1000) < 1000)
        return send(response, 429, { error: { code: 'RATE_LIMITED' } }, { 'x-ratelimit-reset': '1, 1204325' });
      accepted.push(at);
      return ONE_HIT.brave[1];
    });
    const user = setUp(server, [{ use: 'brave' }], { retries: 0, queries: numberedQueries(6) });
    const brave = providerIn(await user.json(['run', '--yes']), 'brave');
    expect(brave.trials).toMatchObject({ answered: 6, error: 0, pending: 0 });
    expect(brave.throttled).toBe(server.requests.length - 6);
    // With the waits in it, the mean would be half of the whole run.
    expect(brave.metrics.latency_mean_ms.value).toBeLessThan((accepted.at(-1) - accepted[0]) / 4);
  });
});

describe('a rate', () => {
  it('is shared by the rows that share a key, at the lowest of theirs', async () => {
    const server = await serve((request) => exaReply(request));
    const rows = [
      { use: 'exa', rate_per_second: 4 },
      { use: 'exa:fast' },
      { use: 'exa:lite', api_key: `other-${KEY}` },
    ];
    const started = performance.now();
    await setUp(server, rows).json(['run', '--yes']);
    const shared = server.requests.filter(({ headers }) => headers['x-api-key'] === KEY);
    expect(shared).toHaveLength(8);
    expect(shared.at(-1).at - started).toBeGreaterThan(7 * 250);
    const order = server.requests.map(({ json }) => json.type);
    expect(order.at(-1)).not.toBe('lite');
  });
});

describe('a budget, at concurrency 32', () => {
  const fast = { rate_per_second: 10_000 };
  it.each([
    ['list price', 0.007, {}],
    ['a bill above list price', 0.02, {}],
    ["a bill above the user's price", 0.007, { usd_per_1k: 1 }],
  ])('holds at %s, and across resumes', async (_, usd, extra) => {
    const server = await serve((request) =>
      delay(10, request.method === 'POST' ? exaReply(request, usd) : ONE_HIT.brave[1]),
    );
    const spent = () => server.requests.reduce((total, { method }) => total + (method === 'POST' ? usd : 0.005), 0);
    const rows = [
      { use: 'exa', ...fast, ...extra },
      { use: 'brave', ...fast },
    ];
    const user = setUp(server, rows, { queries: numberedQueries(80), concurrency: 32, budget_usd: 0.5 });

    const stopped = await user.json(['run', '--yes'], { code: 3 });
    expect(spent()).toBeLessThanOrEqual(0.5 + 1e-9);
    expect(spent()).toBeGreaterThan(0.5 - (usd + 0.005) - 1e-9);
    expect(providerIn(stopped, 'exa').trials).toEqual(providerIn(stopped, 'brave').trials);
    expect(JSON.stringify(stopped.warnings)).toContain('Raise budget_usd');
    await user.json(['run', '--yes'], { code: 3 });
    expect(spent()).toBeLessThanOrEqual(0.5 + 1e-9);

    user.change({ budget_usd: 5 });
    const done = await user.json(['run', '--yes']);
    expect([done.run.id, server.requests.length]).toEqual([stopped.run.id, 160]);
    const { search_cost_usd, search_list_cost_usd } = providerIn(done, 'exa').metrics;
    expect(search_cost_usd.value).toBeCloseTo(80 * usd);
    expect(search_list_cost_usd.value).toBeCloseTo((80 * (extra.usd_per_1k ?? 7)) / 1000);
  });
});

describe('before anything is spent', () => {
  it('the cost is shown and must be agreed to', async () => {
    const server = await serve(() => ({}));
    const user = setUp(server, [{ use: 'exa' }]);
    expect(await user.cli(['run'])).toMatchObject({ code: 2, stderr: expect.stringMatching(/\$0\.028.*--yes/s) });
    expect(await user.json(['run', '--dry-run', '--yes'])).toMatchObject({ calls: [{ target: 'exa', calls: 4 }] });
    expect(server.requests).toEqual([]);
  });

  it.each([
    ['a budget with an unknown price', { use: 'exa', params: { type: 'new' } }, /usd_per_1k/],
    ['a missing key', { use: 'tavily' }, /TAVILY_API_KEY/],
    ['a key that cannot be one', { use: 'tavily', api_key: 'two words' }, /has a space/],
    ['a set without domains', { use: 'autobound', api_key: KEY }, /company_domain is missing from 4 queries/],
  ])('%s is refused', async (_, provider, message) => {
    const server = await serve(() => ({}));
    const result = await setUp(server, [provider], { budget_usd: 1 }).cli(['run', '--yes']);
    expect(result).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
    expect(server.requests).toEqual([]);
  });
});

describe('a refused key', () => {
  it('stops that vendor, names its variable and is never stored, though it is in the URL and the reply', async () => {
    const server = await serve((request, response) =>
      request.method === 'POST' ? exaReply(request) : send(response, 401, { error: `Invalid API key ${KEY}` }),
    );
    const user = setUp(server, [{ use: 'exa' }, { use: 'serpapi', concurrency: 1 }]);
    const { code, stdout, stderr } = await user.cli(['run', '--yes', '--json']);
    const report = JSON.parse(stdout);
    expect([code, server.requests.length]).toEqual([3, 5]);
    expect(stderr).toContain('SERPAPI_API_KEY');
    expect(providerIn(report, 'serpapi').trials).toMatchObject({ pending: 4, error: 0 });
    expect(providerIn(report, 'exa').trials.answered).toBe(4);
    expect(stdout + stderr).not.toContain(KEY);
    expect(user.filesWith(KEY)).toEqual([]);
  });

  it("is never stored when it is a vendor's second one", async () => {
    const token = 'second-secret-9876';
    const server = await serve((_, response) => send(response, 401, { error: `Unknown token ${token}` }));
    const env = { PREDICTLEADS_API_KEY: KEY, PREDICTLEADS_API_TOKEN: token };
    const queries = numberedQueries(1, () => ({ company_domain: 'acme.example' }));
    const user = setUp(server, [{ use: 'predictleads' }], { env, queries });
    const { stderr } = await user.cli(['run', '--yes']);
    expect(stderr).toMatch(/Unknown token \[redacted\].*PREDICTLEADS_API_TOKEN/);
    expect(user.filesWith(token)).toEqual([]);
  });
});
