import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { describe, expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { z } from 'zod';
import { project, providerIn } from '../../support/project.js';
import { numberedQueries, send, serve } from '../../support/server.js';
import { exaReply, KEY, ONE_HIT, VENDORS } from './support.js';

/** A proxy that notes where each tunnel should lead and opens none, so nothing leaves this machine. */
async function closedProxy() {
  const tunnels = [];
  const proxy = createServer().on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.on('error', () => {}).end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
  });
  await new Promise((resolve) => proxy.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => proxy.close());
  return { tunnels, env: { HTTPS_PROXY: `http://127.0.0.1:${proxy.address().port}` } };
}

describe('with no settings', () => {
  const csv = 'query,answers\nquestion 1,answer1\n';
  const keys = { TAVILY_API_KEY: KEY, BRAVE_SEARCH_API_KEY: KEY, AUTOBOUND_API_KEY: KEY };
  const planned = async (files, ...args) => {
    const user = project(files, { ...keys, ...(await closedProxy()).env });
    return (await user.json(['run', 'q.csv', '--dry-run', ...args])).calls.map(({ target }) => target);
  };

  it('a run uses every search vendor whose key is found, also in .env', async () => {
    expect(await planned({ 'q.csv': csv, '.env': `EXA_API_KEY=${KEY}` })).toEqual(['tavily', 'exa', 'brave']);
  });

  it('an index of company events takes part when the rows name companies', async () => {
    expect(await planned({ 'q.csv': 'query,answers,company_domain\nWho?,Ann,acme.example\n' })).toContain('autobound');
  });

  it('--only names vendors and modes', async () => {
    expect(await planned({ 'q.csv': csv }, '--only', 'tavily:advanced,wikipedia')).toEqual([
      'tavily:advanced',
      'wikipedia',
    ]);
  });

  it('and no key, a run says which variables it looked for', async () => {
    const result = await project({ 'q.csv': csv }).cli(['run', 'q.csv']);
    expect(result).toMatchObject({ code: 2, stderr: expect.stringMatching(/TAVILY_API_KEY.*searchproof init/s) });
  });

  it('a key adds no vendor to a stored run', async () => {
    const server = await serve((request) => exaReply(request));
    const settings = { providers: [{ use: 'exa', base_url: server.url }] };
    const user = project({ 'q.csv': csv, 'other.yaml': settings }, { EXA_API_KEY: KEY });
    const { run } = await user.json(['run', 'q.csv', '-c', 'other.yaml', '--yes']);
    const env = { ...keys, ...(await closedProxy()).env };
    expect((await user.json(['run', '--continue', run.id, '--dry-run'], { env })).calls).toEqual([]);
  });
});

describe('a proxy', () => {
  it('carries HTTPS, except to the hosts in NO_PROXY', async () => {
    const [proxy, server] = [await closedProxy(), await serve(() => ({}))];
    const host = server.url.replace('http://', '');
    const settings = { retries: 0, providers: [{ use: 'exa', base_url: `https://${host}` }] };
    const user = project(
      { 'q.jsonl': numberedQueries(1), 'searchproof.yaml': settings },
      { EXA_API_KEY: KEY, ...proxy.env },
    );
    const failure = async (env) =>
      (await user.json(['run', 'q.jsonl', '--yes'], { env })).providers[0].failures[0].example;
    expect(await failure({})).toMatch(/Proxy response \(502\)/);
    // The server speaks no TLS, so a failed handshake shows that it was reached directly.
    expect(await failure({ NO_PROXY: 'other.example, 127.0.0.1' })).toMatch(/SSL|TLS/i);
    expect(proxy.tunnels).toEqual([host]);
  });
});

describe('init', () => {
  it('writes settings that run as they are and fit their schema, and never replaces them', async () => {
    const user = project({}, { EXA_API_KEY: KEY, ...(await closedProxy()).env });
    expect((await user.cli(['init'])).code).toBe(0);
    expect((await user.json(['run', '--dry-run'])).calls).toMatchObject([{ target: 'exa', calls: 3 }]);
    expect(user.filesWith(KEY)).toEqual([]);

    const text = readFileSync(user.path('searchproof.yaml'), 'utf8');
    const schema = z.fromJSONSchema(JSON.parse(readFileSync(user.path('searchproof.schema.json'), 'utf8')));
    const uncommented = parse(text.replace(/^( *)# (?= *(- |[a-z_]+:( |$)))/gm, '$1'));
    expect(uncommented.providers.length).toBeGreaterThan(15);
    expect(schema.safeParse(uncommented).error).toBeUndefined();
    for (const wrong of [{ result: 3 }, { providers: ['tavly'] }, { providers: [{ use: 'exa', mode: 'turbo' }] }])
      expect(schema.safeParse(wrong).success).toBe(false);

    user.write('searchproof.yaml', 'results: 3\n');
    expect((await user.cli(['init'])).code).toBe(2);
    expect(readFileSync(user.path('searchproof.yaml'), 'utf8')).toBe('results: 3\n');
  });
});

describe('providers', () => {
  it('lists every vendor with its modes, key, price and terms', async () => {
    const user = project({}, { EXA_API_KEY: KEY });
    const listed = await user.json(['providers']);
    expect(listed.map(({ use }) => use)).toEqual(expect.arrayContaining(VENDORS));
    expect(listed.find(({ use }) => use === 'exa')).toMatchObject({ keys: [{ variable: 'EXA_API_KEY', found: true }] });
    const { stdout } = await user.cli(['providers']);
    expect(stdout.replace(/\s+/g, ' ')).toMatch(
      /BRAVE_API_KEY \(not set\)\. web, news, context \$5\.00 \(.*2026-11\)\. .*forbid storing/,
    );
    expect(stdout + JSON.stringify(listed)).not.toContain(KEY);
  });

  it('--check spends one query on each and shows what came back', async () => {
    const server = await serve(({ path }, response) =>
      path === '/search' ? ONE_HIT.exa[1] : send(response, 422, { error: { code: 'SUBSCRIPTION_TOKEN_INVALID' } }),
    );
    const providers = ['exa', 'brave', 'linkup'].map((use) => ({ use, base_url: server.url }));
    const user = project({ 'searchproof.yaml': { providers } }, { EXA_API_KEY: KEY, BRAVE_API_KEY: KEY });
    expect((await user.cli(['providers', '--check'])).code).toBe(2);
    expect(server.requests).toEqual([]);
    const { code, stdout } = await user.cli(['providers', '--check', '--yes']);
    expect([code, server.requests.length]).toEqual([1, 2]);
    expect(stdout).toMatch(/exa +ok: 1 result.*news\.example.*bad key.*BRAVE_API_KEY.*not set up.*LINKUP_API_KEY/s);
  });
});

describe('the report', () => {
  it("cuts lists to K, and shows each row's endpoint, notes and credits", async () => {
    const results = [1, 2, 3].map((n) => ({ url: `https://a.example/${n}`, content: n === 3 ? 'answer0' : 'No.' }));
    const server = await serve(() => ({ results, usage: { credits: 2 } }));
    const providers = [{ use: 'tavily:advanced', base_url: server.url, notes: { plan: 'free tier' } }];
    const files = { 'q.jsonl': numberedQueries(1), 'searchproof.yaml': { results: 2, providers } };
    const user = project(files, { TAVILY_API_KEY: KEY });
    const { metrics } = providerIn(await user.json(['run', 'q.jsonl', '--yes']), 'tavily:advanced');
    expect([metrics['ar@2'].value, metrics.search_credits.value]).toEqual([0, 2]);
    const text = (await user.cli(['report', '--full'])).stdout.replace(/\s+/g, ' ');
    for (const shown of [`${server.url}/search`, 'mode: advanced', 'plan: free tier']) expect(text).toContain(shown);
    expect(text).toMatch(/credits/i);
  });
});
