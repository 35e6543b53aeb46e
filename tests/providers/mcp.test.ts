import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readToolReply } from '../../src/providers/mcp/read.js';
import { searchTool } from '../../src/providers/mcp/tool.js';
import { project } from '../support/project.js';
import { numberedQueries, send, serve } from '../support/server.js';

const KEY = 'mcp-key-0123456789';
const PERPLEXITY = join(import.meta.dirname, '../../node_modules/@perplexity-ai/mcp-server/dist/index.js');
const answerTo = (query) => `It is answer${query.match(/\d+/)}.`;

function withServer(provider, files = {}, settings = {}) {
  const yaml = { queries: 'q.jsonl', results: 5, providers: [{ use: 'mcp', ...provider }], ...settings };
  return project({ 'q.jsonl': numberedQueries(3), 'searchproof.yaml': yaml, ...files }, { MY_KEY: KEY });
}

describe("Perplexity's own MCP server, aimed at a stand-in", () => {
  const aimedAt = ({ url }) => ({
    command: process.execPath,
    args: [PERPLEXITY],
    env: { PERPLEXITY_API_KEY: '${MY_KEY}', PERPLEXITY_BASE_URL: url },
  });

  it('is searched over stdio with no more settings than its command', async () => {
    const server = await serve(({ json }) => ({
      results: [
        { title: 'First', url: 'https://a.example/1', snippet: 'Steps:\n1. **Mix**\n2. **Bake**' },
        { title: 'Second', url: 'https://a.example/2', snippet: answerTo(json.query), date: '2026-01-02' },
      ],
    }));
    const user = withServer(aimedAt(server));
    const [{ metrics }] = (await user.json(['run', '--yes'])).providers;
    expect([metrics['ar@1'].value, metrics['ar@5'].value]).toEqual([0, 1]);
    expect(server.requests[0]).toMatchObject({ json: { max_results: 5 }, headers: { authorization: `Bearer ${KEY}` } });
    expect((await user.trials())[0].hits).toMatchObject([
      { title: 'First', text: 'Steps:\n1. **Mix**\n2. **Bake**', date: null },
      { url: 'https://a.example/2', date: '2026-01-02' },
    ]);
  });

  it('stops at a bad key, and names its variable', async () => {
    const server = await serve((_, response) => send(response, 401, { error: { message: `Wrong key ${KEY}` } }));
    const user = withServer(aimedAt(server));
    const { warnings } = await user.json(['run', '--yes'], { code: 3 });
    expect(warnings.find(({ code }) => code === 'bad_key').message).toContain('MY_KEY');
    expect(user.filesWith(KEY)).toEqual([]);
  });
});

const TOOL = { name: 'find', inputSchema: { type: 'object', properties: { q: { type: 'string' } } } };
const HELLO = { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo: { name: 'x', version: '1' } };

describe('an MCP server', () => {
  it('is searched over Streamable HTTP, through a 429 and a lost session, and not called by a rescore', async () => {
    const faults = [429, 404];
    const server = await serve(({ json: { id, method, params } }, response) => {
      if (id === undefined) return send(response, 202, '');
      if (method === 'tools/call' && faults.length > 0)
        return send(response, faults.shift(), {}, { 'retry-after': '0' });
      const result = { initialize: HELLO, 'tools/list': { tools: [TOOL] } }[method] ?? {
        content: [],
        structuredContent: { found: [{ at: 'https://a.example', words: answerTo(params.arguments.q) }] },
      };
      const event = `data: ${JSON.stringify({ jsonrpc: '2.0', id, result })}\n\n`;
      send(response, 200, event, { 'content-type': 'text/event-stream', 'mcp-session-id': 's1' });
    });
    const hits = { path: 'found', url: 'at', text: 'words' };
    const user = withServer({ url: `${server.url}/mcp/`, api_key: '${MY_KEY}', hits, concurrency: 1 });
    expect((await user.json(['run'])).providers).toMatchObject([{ throttled: 1, metrics: { 'ar@1': { value: 1 } } }]);
    expect(server.requests.at(-1)).toMatchObject({ path: '/mcp/', headers: { authorization: `Bearer ${KEY}` } });
    expect(server.requests.filter(({ json }) => json.method === 'initialize')).toHaveLength(2);

    const calls = server.requests.length;
    expect((await user.json(['rescore'])).providers[0].metrics['ar@1'].value).toBe(1);
    expect(server.requests).toHaveLength(calls);
  });

  it('is started again when it dies, left at the timeout when it hangs, and not started by a rescore', async () => {
    const script = `
      const fs = require('node:fs');
      const first = !fs.existsSync('started');
      fs.writeFileSync('started', '');
      require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
        const { id, method, params } = JSON.parse(line);
        if (id === undefined) return;
        if (method === 'tools/call' && first) process.exit(1);
        if (params?.arguments?.q === 'question 2') return;
        const result = ${JSON.stringify({ initialize: HELLO, 'tools/list': { tools: [TOOL] } })}[method] ??
          { content: [{ type: 'text', text: '- [A page](https://a.example): answer0 answer1' }] };
        console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
      });`;
    const provider = { command: process.execPath, args: ['server.cjs'] };
    const user = withServer(provider, { 'server.cjs': script }, { timeout_seconds: 3, retries: 1 });
    const expected = [{ trials: { answered: 2, error: 1 }, failures: [{ kind: 'timeout' }] }];
    expect((await user.json(['run', '--yes'])).providers).toMatchObject(expected);
    rmSync(user.path('started'));
    expect((await user.json(['rescore'])).providers).toMatchObject(expected);
    expect(existsSync(user.path('started'))).toBe(false);
  });

  it('that refuses the key on connecting is left pending while others go on, and the run continues with a good key', async () => {
    let accepts = false;
    const server = await serve(({ json: { id, method, params, query } }, response) => {
      if (query) return { results: [{ url: 'https://a.example', content: answerTo(query) }] };
      if (!accepts) return send(response, 401, { error: `Wrong key ${KEY}` });
      if (id === undefined) return send(response, 202, '');
      const result = { initialize: HELLO, 'tools/list': { tools: [TOOL] } }[method] ?? {
        content: [{ type: 'text', text: `- [A page](https://a.example): ${answerTo(params.arguments.q)}` }],
      };
      return { jsonrpc: '2.0', id, result };
    });
    const providers = [
      { use: 'mcp', url: server.url, api_key: '${MY_KEY}' },
      { use: 'tavily', base_url: server.url, api_key: '${MY_KEY}' },
    ];
    const user = withServer({}, {}, { providers });
    const trialsOf = (report) => Object.fromEntries(report.providers.map(({ name, trials }) => [name, trials]));
    const first = await user.json(['run', '--yes'], { code: 3 });
    expect(trialsOf(first)).toMatchObject({ mcp: { pending: 3, error: 0 }, tavily: { answered: 3 } });
    expect(first.warnings.find(({ code }) => code === 'bad_key').message).toContain('MY_KEY');
    expect(user.filesWith(KEY)).toEqual([]);

    accepts = true;
    const second = await user.json(['run', '--yes']);
    expect(second.run.id).toBe(first.run.id);
    expect(trialsOf(second).mcp.answered).toBe(3);
    expect(server.requests.filter(({ json }) => json.query)).toHaveLength(3);
  });

  it('that exits at its start over a bad key is left pending', async () => {
    const args = ['-e', 'console.error("Invalid API key", process.env.API_KEY); process.exit(1)'];
    const user = withServer({ command: process.execPath, args, env: { API_KEY: '${MY_KEY}' }, concurrency: 1 });
    const { providers, warnings } = await user.json(['run', '--yes'], { code: 3 });
    expect(providers[0].trials.pending).toBe(3);
    expect(warnings.find(({ code }) => code === 'bad_key').message).toContain('MY_KEY');
    expect(user.filesWith(KEY)).toEqual([]);
  });

  it('that cannot start is refused with its last words, less its key', async () => {
    const args = ['-e', 'console.error("Rejected", process.env.K); process.exit(1)'];
    const result = await withServer({ command: process.execPath, args, env: { K: '${MY_KEY}' } }).cli(['run', '--yes']);
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('Rejected [redacted]') });
  });
});

describe("a tool's arguments", () => {
  const tool = (name, properties, required) => ({ name, inputSchema: { properties, required } });
  const argumentsOf = (tools, params) =>
    searchTool(tools, undefined, { name: 'x', params }).argumentsFor({ text: 'Who?', results: 3 });

  it('are found in its schema', () => {
    const both = { objective: {}, search_queries: { type: 'array' }, max_results: { minimum: 5 } };
    const tools = [tool('news_search', {}), tool('web_search', both, ['objective', 'search_queries'])];
    expect(argumentsOf(tools)).toEqual({ objective: 'Who?', search_queries: ['Who?'], max_results: 5 });
  });

  it('are asked for where they cannot be found', () => {
    const tools = [tool('look', { needle: {} }, ['needle'])];
    expect(() => argumentsOf(tools)).toThrow(/needle: "\{\{query\}\}"/);
    expect(argumentsOf(tools, { needle: '{{query}}' })).toEqual({ needle: 'Who?' });
    expect(() => argumentsOf([tool('a', {}), tool('b', {})])).toThrow(/Set "tool" to one of: a, b/);
  });
});

// Hand-built from descriptions of the vendors' servers.
describe("a tool's result", () => {
  const read = (texts, more) => {
    const body = Buffer.from(JSON.stringify({ content: texts.map((text) => ({ type: 'text', text })), ...more }));
    return readToolReply({ status: 200, headers: {}, body }, {}, 'a query', 0);
  };
  const [one, two] = ['One', 'Two'].map((title) => ({ url: `https://a.example/${title}`, title, text: `On ${title}` }));
  const each = (format) => [one, two].map(format);

  it.each([
    [
      'labelled lines',
      [`Detailed Results:\n\n${each((h) => `Title: ${h.title}\nURL: ${h.url}\nContent: ${h.text}`).join('\n\n')}`],
    ],
    [
      'ruled blocks',
      [
        each((h) => `Title: ${h.title}\nURL: ${h.url}\nPublished: N/A\nAuthor: N/A\nHighlights:\n${h.text}`).join(
          '\n\n---\n\n',
        ),
      ],
    ],
    ['unmarked titles', [each((h) => `${h.title}\nURL: ${h.url}\n${h.text}`).join('\n\n')]],
    ['a JSON block each', each(({ text, ...rest }) => JSON.stringify({ ...rest, description: text }))],
    ['a REST body as text', [JSON.stringify({ success: true, data: { web: [one, two] } })]],
    ['structured content', ['See the data.'], { structuredContent: { results: [one, two] } }],
  ])('is read from %s', (_, texts, more = {}) => {
    expect(read(texts, more).hits).toEqual(each((hit) => ({ ...hit, date: null })));
  });

  it.each([
    ['No web results found', true, 'empty'],
    ['No search results found. Please try a different query.', false, 'empty'],
    ['Found 0 search results:\n\n', false, 'empty'],
    ['{"error":"Plan spent","status":432}', false, 'no_credit'],
    ['API error: 429 Slow down', true, 'throttled'],
    ['API error: 401 Unauthorized {"type":"insufficient_quota"}', true, 'no_credit'],
    ['Something broke', true, 'unavailable'],
    ['{"id":"request-1","answer":"Paris"}', false, 'unreadable'],
    ['Paris is the capital.', false, 'unreadable'],
  ])('"%s" is not taken for hits', (text, isError, outcome) => {
    const { hits, failure } = read([text], { isError });
    expect(hits?.length === 0 ? 'empty' : failure?.kind).toBe(outcome);
  });
});
