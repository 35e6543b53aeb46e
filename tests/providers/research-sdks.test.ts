import { describe, expect, it } from 'vitest';
import { run } from '../../src/run/run.js';
import { project } from '../support/project.js';
import { LOCAL_PAGES, serveSite } from '../support/research.js';
import { serve } from '../support/server.js';

const [KEY, QUERY] = ['a-key-for-tests', 'How large is the fleet?'];
const responses = (text, more = []) => [
  ...more,
  { type: 'message', content: [{ type: 'output_text', text, annotations: [] }] },
];

/** For each vendor: its replies in turn, and the same job made through its own SDK. */
const VENDORS = {
  openai: {
    replies: (url) => [
      { id: 'j1', status: 'queued' },
      {
        id: 'j1',
        status: 'completed',
        output: responses(`14 ships ([site](${url})).`),
        usage: { input_tokens: 1e5, output_tokens: 1e4 },
      },
    ],
    usd: 0.3,
    async sdk(base) {
      const client = new (await import('openai')).default({ apiKey: KEY, baseURL: `${base}/v1` });
      const { id } = await client.responses.create({
        model: 'gpt-6.1-sol',
        input: QUERY,
        background: true,
        tools: [{ type: 'web_search' }],
        tool_choice: 'required',
        reasoning: { effort: 'high' },
        include: ['web_search_call.action.sources'],
      });
      await client.responses.retrieve(id);
    },
  },
  gemini: {
    replies: (url) => [
      { id: 'j1', status: 'in_progress' },
      {
        id: 'j1',
        status: 'completed',
        steps: [
          {
            type: 'model_output',
            content: [{ type: 'text', text: `14 ships [cite: 1].\n\n**Sources:**\n1. [site](${url})` }],
          },
        ],
      },
    ],
    usd: null,
    async sdk(baseUrl) {
      const client = new (await import('@google/genai')).GoogleGenAI({ apiKey: KEY, httpOptions: { baseUrl } });
      const { id } = await client.interactions.create({
        agent: 'deep-research-preview-04-2026',
        input: QUERY,
        background: true,
        agent_config: { type: 'deep-research', visualization: 'off' },
      });
      await client.interactions.get(id);
    },
  },
  perplexity: {
    replies: (url) => [
      { id: 'j1', status: 'queued' },
      {
        id: 'j1',
        status: 'completed',
        output: responses('14 ships [web:4].', [{ type: 'search_results', results: [{ id: 4, url }] }]),
        usage: { cost: { total_cost: 0.7 } },
      },
    ],
    usd: 0.7,
    // The SDK knows the API only by its alias.
    alias: (path) => path.replace('/v1/responses', '/v1/agent'),
    async sdk(baseURL) {
      const client = new (await import('@perplexity-ai/perplexity_ai')).default({ apiKey: KEY, baseURL });
      const { id } = await client.responses.create({ input: QUERY, effort: 'high', background: true });
      await client.responses.retrieve(id);
    },
  },
  parallel: {
    replies: (url) => [
      { run_id: 'j1', status: 'queued' },
      { run_id: 'j1', status: 'completed' },
      {
        run: { run_id: 'j1' },
        output: { type: 'text', content: `14 ships [1].\n\n## References\n1. *Site*. ${url}`, basis: [] },
      },
    ],
    usd: 0.1,
    async sdk(baseURL) {
      const client = new (await import('parallel-web')).default({ apiKey: KEY, baseURL });
      const { run_id } = await client.taskRun.create({
        input: QUERY,
        processor: 'pro',
        task_spec: { output_schema: { type: 'text' } },
      });
      await client.taskRun.retrieve(run_id);
      await client.taskRun.result(run_id);
    },
  },
  exa: {
    replies: (url) => [
      { id: 'j1', status: 'queued' },
      {
        id: 'j1',
        status: 'completed',
        output: { text: '14 ships.', grounding: [{ field: 'text', citations: [{ url }] }] },
        costDollars: { total: 0.4 },
      },
    ],
    usd: 0.4,
    async sdk(base) {
      const client = new (await import('exa-js')).Exa(KEY, base);
      const { id } = await client.agent.runs.create({ query: QUERY, effort: 'auto' });
      await client.agent.runs.get(id);
    },
  },
  tavily: {
    replies: (url) => [
      { request_id: 'j1', status: 'pending' },
      { request_id: 'j1', status: 'completed', content: '14 ships [1].', sources: [{ url }], usage: { credits: 50 } },
    ],
    usd: 0.4,
    async sdk(apiBaseURL) {
      const client = (await import('@tavily/core')).tavily({ apiKey: KEY, apiBaseURL });
      const { requestId } = await client.research(QUERY, { model: 'auto', citationFormat: 'numbered' });
      await client.getResearch(requestId);
    },
  },
  anthropic: {
    replies: (url) => [
      {
        stop_reason: 'pause_turn',
        content: [{ type: 'server_tool_use', id: 's' }],
        usage: { input_tokens: 1e5, output_tokens: 0 },
      },
      {
        stop_reason: 'end_turn',
        content: [{ type: 'text', text: '14 ships.', citations: [{ url }] }],
        usage: { input_tokens: 1e5, output_tokens: 1e4 },
      },
    ],
    usd: 0.5,
    async sdk(baseURL) {
      // The SDK's default is a later version of the API, with a bearer token. We keep to the one that the recordings show.
      const defaultHeaders = { 'anthropic-version': '2023-06-01', 'x-api-key': KEY, authorization: null };
      const client = new (await import('@anthropic-ai/sdk')).default({ apiKey: KEY, baseURL, defaultHeaders });
      const tools = [{ type: 'web_search_20250305', name: 'web_search', max_uses: 20 }];
      const messages = [{ role: 'user', content: QUERY }];
      const { content } = await client.messages.create({
        model: 'claude-sonnet-5-5',
        max_tokens: 16_000,
        messages,
        tools,
      });
      messages.push({ role: 'assistant', content });
      await client.messages.create({ model: 'claude-sonnet-5-5', max_tokens: 16_000, messages, tools });
    },
  },
};

const wireOf = ({ method, path, json, headers }, alias = String) => ({
  method,
  path: alias(path),
  // Some SDKs spell out this default.
  json: json && { ...json, stream: json.stream || undefined },
  key: ['authorization', 'x-api-key', 'x-goog-api-key', 'anthropic-version'].map((name) => headers[name]),
});

describe('each research vendor', () => {
  it.each(Object.keys(VENDORS))('%s is asked as its SDK asks, and gives a report with its cost', async (name) => {
    const { replies, sdk, usd, alias } = VENDORS[name];
    const site = await serveSite();
    const [ours, theirs] = await Promise.all(
      [0, 1].map(() => {
        const queue = replies(`${site.url}/fleet`);
        return serve(() => queue.shift());
      }),
    );
    const { path } = project({
      'q.jsonl': [{ query: QUERY }],
      'searchproof.yaml': {
        queries: 'q.jsonl',
        protocol: 'research',
        providers: [{ use: `${name}-research`, base_url: ours.url, api_key: KEY }],
        pages: { ...LOCAL_PAGES, look_up_with: false },
      },
    });
    const { report } = await run({ config: path('searchproof.yaml'), approve: () => true });
    await sdk(theirs.url);

    expect(ours.requests.map((it) => wireOf(it))).toEqual(theirs.requests.map((it) => wireOf(it, alias)));
    const { metrics } = report.providers[0];
    expect([metrics.citations.value, metrics.url_validity.value, metrics.latency_p50_ms.n]).toEqual([1, 1, 1]);
    expect(metrics.search_cost_usd.value).toEqual(usd === null ? null : expect.closeTo(usd));
    expect(JSON.stringify(site.requests)).not.toContain(KEY);
  });
});
