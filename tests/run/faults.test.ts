import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { project, providerIn } from '../support/project.js';
import { httpProvider, numberedQueries, numberOf, results, send, serve } from '../support/server.js';

const KEY = 'sk-live/9f8e7d+6c5b4a==';

async function runAgainst(handle, { settings = {}, provider = {}, code = 0, queries = numberedQueries(3) } = {}) {
  const server = await serve((request, response) =>
    request.path === '/good' ? results(numberOf(request)) : handle(request, response),
  );
  const tried = httpProvider('tried', server, { headers: { authorization: 'Bearer ${SEARCH_KEY}' }, ...provider });
  const user = project(
    {
      'q.jsonl': queries,
      'searchproof.yaml': {
        queries: 'q.jsonl',
        retries: 1,
        providers: [httpProvider('good', server), tried],
        ...settings,
      },
    },
    { SEARCH_KEY: KEY },
  );
  const result = await user.cli(['run', '--json']);
  expect(result.code, result.stderr).toBe(code);
  const report = JSON.parse(result.stdout);
  const calls = server.requests.filter(({ path }) => path === '/tried');
  return { ...result, user, report, calls, tried: providerIn(report, 'tried') };
}

describe('a provider that fails', () => {
  const bomb = gzipSync(Buffer.alloc(30 * 2 ** 20, ' '));
  it.each([
    ['a 500', (_, response) => send(response, 500, { error: 'boom' }), 'unavailable', /boom/, 6],
    [
      'a hang in the body',
      (_, response) => void response.writeHead(200).write('{"results":'),
      'timeout',
      /within 2 s/,
      6,
    ],
    [
      'a cut-off body',
      (_, response) => void response.writeHead(200, { 'content-length': 99 }).write('{', () => response.destroy()),
      'unavailable',
      /cut off/,
      6,
    ],
    [
      'a text under an unknown name',
      () => ({ results: [{ url: 'u', body: 'It is so.' }] }),
      'unreadable',
      /text: body/,
      3,
    ],
    ['an error inside a 200', () => ({ results: null, error: 'index down' }), 'unreadable', /index down/, 3],
    [
      'HTML in a 200',
      (_, response) => send(response, 200, '<html>Log in</html>', { 'content-type': 'text/html' }),
      'unreadable',
      /not JSON/,
      3,
    ],
    ['a reply of another shape', () => ({ items: [] }), 'unreadable', /"results"/, 3],
    [
      'a 400',
      (_, response) => send(response, 400, { detail: { error: 'Query is too long' } }),
      'refused',
      /too long/,
      3,
    ],
    [
      'a reply that inflates past the limit',
      (_, response) => send(response, 200, bomb, { 'content-encoding': 'gzip' }),
      'unreadable',
      /20 MB/,
      3,
    ],
    [
      'an endless redirect',
      (_, response) => send(response, 302, '', { location: '/tried' }),
      'refused',
      /10 redirects/,
      33,
    ],
  ])('ends in an error that stays in the denominator: %s', async (_, handle, kind, message, attempts) => {
    const { tried, calls } = await runAgainst(handle, { settings: { timeout_seconds: 2 } });
    expect(tried.trials).toMatchObject({ error: 3, answered: 0 });
    expect(tried.metrics['ar@10']).toMatchObject({ value: 0, n: 3 });
    expect(tried.metrics.latency_p50_ms.value).toBeNull();
    expect(tried.failures).toEqual([{ kind, trials: 3, example: expect.stringMatching(message) }]);
    expect(calls).toHaveLength(attempts);
  });

  it('waits out a 429, which uses no retry and is no part of the latency', async () => {
    let first = true;
    const { tried, calls } = await runAgainst(
      (request, response) => {
        if (!first) return results(numberOf(request));
        first = false;
        send(response, 429, {}, { 'retry-after': '3' });
      },
      { settings: { retries: 0, concurrency: 1 } },
    );
    expect(tried).toMatchObject({ trials: { answered: 3 }, throttled: 1 });
    expect(calls[1].at - calls[0].at).toBeGreaterThan(2990);
    expect(tried.metrics.latency_p95_ms.value).toBeLessThan(2500);
  });

  it('leaves trials pending when it is throttled for too long', async () => {
    const { tried } = await runAgainst((_, response) => send(response, 429, {}, { 'retry-after': '3600' }), {
      code: 3,
    });
    expect(tried.trials).toMatchObject({ pending: 3, error: 0 });
  });

  it('stops at a 401 and names the variable, while the others go on', async () => {
    const { tried, report, calls, stderr } = await runAgainst(
      (_, response) => send(response, 401, { error: `bad key ${KEY}` }),
      {
        code: 3,
        queries: numberedQueries(40),
        settings: { concurrency: 2 },
      },
    );
    expect(tried.trials.pending).toBe(40);
    expect(calls.length).toBeLessThanOrEqual(2);
    expect(providerIn(report, 'good').trials.answered).toBe(40);
    expect(stderr).toContain('SEARCH_KEY');
    expect(stderr).not.toContain('9f8e7d');
    expect(report.verdicts).toMatchObject([{ pick: 'good', reason: expect.stringContaining('refused for its key') }]);
  });

  it('ends one query in an error when only that one is forbidden, and stops when the key is withdrawn', async () => {
    const queries = numberedQueries(30);
    const forbidding = (forbids) => {
      let seen = 0;
      return (request, response) =>
        forbids(numberOf(request), ++seen) ? send(response, 403, {}) : results(numberOf(request));
    };
    const settings = { concurrency: 1 };
    const firewall = await runAgainst(
      forbidding((number) => number === 7),
      { queries, settings },
    );
    expect(firewall.tried.trials).toMatchObject({ answered: 29, error: 1 });
    const withdrawn = await runAgainst(
      forbidding((_, seen) => seen > 10),
      { queries, settings, code: 3 },
    );
    expect(withdrawn.tried.trials).toMatchObject({ answered: 10, error: 0, pending: 20 });
  });

  it('keeps a password out of the store when Basic credentials are echoed, and an ordinary word in', async () => {
    const server = await serve(({ headers }) => ({
      results: [{ url: 'https://a.example', text: `products ${headers.authorization}` }],
    }));
    const providers = [
      {
        use: 'http',
        url: `${server.url.replace('//', '//bob:${PW}@')}/?q={{query}}`,
        params: { partition_key: 'products' },
      },
    ];
    const user = project(
      { 'q.jsonl': [{ query: 'q', answers: ['products'] }], 'searchproof.yaml': { providers } },
      { PW: 'a-long-password' },
    );
    expect((await user.json(['run', 'q.jsonl'])).providers[0].metrics['ar@1'].value).toBe(1);
    expect(user.filesWith(server.requests[0].headers.authorization.slice(14, 26))).toEqual([]);
  });

  it('keeps an echoed key out of every file and output, however it is escaped', async () => {
    const echoes = [KEY, encodeURIComponent(KEY), KEY.replace('/', '\\/'), KEY.replace('+', '\\u002B')].join(' ');
    const { user, stdout, stderr, calls } = await runAgainst(
      (_, response) =>
        send(response, 200, `{"results":[{"url":"https://a.example","text":"${echoes}"}]}`, { 'x-echo': KEY }),
      { provider: { params: { token: '${SEARCH_KEY}' } } },
    );
    expect(calls[0].headers.authorization).toBe(`Bearer ${KEY}`);
    expect(calls[0].params.get('token')).toBe(KEY);
    expect(stdout + stderr + JSON.stringify(await user.trials())).not.toContain('9f8e7d');
    expect(user.filesWith('9f8e7d')).toEqual([]);
  });

  it('is ungraded like the others on a query that no judge can grade, and the failure is listed', async () => {
    const queries = [{ query: 'question 1', correct_looks_like: 'names the buyer' }];
    const { tried, report, stderr } = await runAgainst((_, response) => send(response, 400, {}), { queries });
    expect(tried).toMatchObject({ trials: { ungraded: 1, error: 0 }, failures: [{ kind: 'refused' }] });
    expect(tried.metrics['ar@10'].value).toBeNull();
    expect(stderr).toContain('Nothing in this run can be graded');
    expect(report.warnings[0]).toMatchObject({ code: 'mostly_failed', message: expect.stringContaining('HTTP 400') });
    expect(report.warnings.find(({ code }) => code === 'ungraded').message).toContain('rescore');
  });
});
