import { describe, expect, it } from 'vitest';
import { KEY, WIRES } from '../../models/wires.js';
import { bench, codesOf, valuesOf } from '../../support/model-run.js';
import { providerIn } from '../../support/project.js';
import { httpProvider, numberedQueries, results, serve } from '../../support/server.js';

const PAGE = 'https://two.example/0';
const searchUse = { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: { query: 'question 0' } };
const searchResult = (content) => ({ type: 'web_search_tool_result', tool_use_id: 'srvtoolu_1', content });
const found = searchResult([
  { type: 'web_search_result', url: PAGE, title: 'A page', encrypted_content: 'sealed', page_age: null },
]);
const citation = {
  type: 'web_search_result_location',
  url: PAGE,
  title: 'A page',
  cited_text: 'It is',
  encrypted_index: 'i',
};
const claude = (content, stop_reason, web_search_requests) => ({
  type: 'message',
  content,
  stop_reason,
  usage: { input_tokens: 10_000, output_tokens: 100, server_tool_use: { web_search_requests } },
});

/** Each reply is billed for two searches, 10,000 tokens in and 100 out. */
const MAKERS = {
  OpenAI: {
    use: 'openai:gpt-5-mini',
    plain: WIRES['OpenAI Chat Completions'],
    sends: (cap) => ({ tools: [{ type: 'web_search' }], max_tool_calls: cap }),
    usd: { search: 0.02, answer: 0.0027 },
    reply: {
      id: 'resp_1',
      status: 'completed',
      output: [
        { type: 'web_search_call', id: 'ws_1', status: 'completed', action: { type: 'search', query: 'question 0' } },
        {
          type: 'message',
          id: 'msg_1',
          role: 'assistant',
          content: [
            {
              type: 'output_text',
              text: `answer0 ([two.example](${PAGE}?utm_source=openai))`,
              annotations: [
                {
                  type: 'url_citation',
                  url: `${PAGE}?utm_source=openai`,
                  title: 'A page',
                  start_index: 8,
                  end_index: 60,
                },
              ],
            },
          ],
        },
      ],
      usage: { input_tokens: 10_000, output_tokens: 100 },
      tool_usage: { web_search: { num_requests: 2 } },
    },
  },
  Anthropic: {
    use: 'anthropic:claude-sonnet-4-6',
    plain: WIRES.Anthropic,
    sends: (cap) => ({ tools: [{ type: 'web_search_20250305', name: 'web_search', max_uses: cap }] }),
    usd: { search: 0.02, answer: 0.0315 },
    reply: claude(
      [
        { type: 'text', text: 'Perhaps answer5.' },
        searchUse,
        found,
        { type: 'text', text: 'answer0', citations: [citation] },
      ],
      'end_turn',
      2,
    ),
  },
  Google: {
    use: 'google:gemini-3-flash-preview',
    plain: WIRES.Google,
    sends: () => ({ tools: [{ googleSearch: {} }] }),
    usd: { search: 0.028, answer: 0.0053 },
    reply: {
      candidates: [
        {
          content: { role: 'model', parts: [{ text: 'answer0' }] },
          finishReason: 'STOP',
          groundingMetadata: {
            webSearchQueries: ['question 0', 'question zero'],
            groundingChunks: [{ web: { uri: PAGE, title: 'two.example' } }],
            groundingSupports: [{ segment: { endIndex: 7 }, groundingChunkIndices: [0] }],
          },
        },
      ],
      usageMetadata: { promptTokenCount: 10_000, candidatesTokenCount: 100 },
    },
  },
};

async function world(use, handle, settings = {}, row = {}) {
  const [maker, vendor] = [await serve(handle), await serve(() => results(0))];
  const folder = await bench({
    queries: numberedQueries(1, () => row),
    files: { '.env': `MODEL_KEY=${KEY}` },
    settings: () => ({
      providers: ['built-in', httpProvider('alpha', vendor, { usd_per_1k: 5 })],
      models: { answer: { use, base_url: maker.url, api_key: `\${MODEL_KEY}` } },
      max_tool_calls: 3,
      ...settings,
    }),
  });
  const own = async () => (await folder.stored()).find(({ provider }) => provider === 'built-in');
  return { ...folder, maker, vendor, own };
}
const searches = ({ body }) => /web_search|googleSearch/.test(body);
const systemOf = ({ body }) => body.match(/"(Answer the query|Find the answer)[^"]*"/)[0];

describe.each([
  ['lookup', 1],
  ['agent', 3],
])("under %s, the model with its maker's search", (protocol, cap) => {
  it.each(Object.entries(MAKERS))('%s', async (name, { use, plain, sends, usd, reply }) => {
    const settings = { protocol, grade_results: protocol === 'lookup' };
    const { run, rescore, maker, own } = await world(
      use,
      (request) => (searches(request) ? reply : plain.reply(false)),
      settings,
    );
    const warned = [];
    const report = await run({ approve: ({ warnings }) => warned.push(...warnings) });
    const values = valuesOf(report, 'built-in');
    expect(values).toMatchObject({ accuracy: 1, search_calls: 2, latency_p50_ms: null });
    expect(['ar@10', 'ndcg@10', 'snippet_tokens'].map((metric) => values[metric] ?? null)).toEqual([null, null, null]);
    expect(values.search_cost_usd).toBeCloseTo(usd.search, 7);
    expect(values.answer_cost_usd).toBeCloseTo(usd.answer, 7);
    expect((await own()).detail).toMatchObject({ answer: 'answer0', hits: [{ url: PAGE }] });
    expect(maker.requests.find(searches).json).toMatchObject(sends(cap));
    expect(new Set(maker.requests.map(systemOf)).size).toBe(1);
    expect(warned.find(({ code }) => code === 'terms').message).toContain(`${name}'s terms`);
    expect(valuesOf(await rescore(), 'built-in')).toEqual(values);
    expect(maker.requests).toHaveLength(2);
  });
});

describe('the built-in row', () => {
  const { use, plain, reply } = MAKERS.Anthropic;

  it('goes on after a pause, adds up the turns, and verifies as a bundle', async () => {
    const paused = claude([searchUse, found], 'pause_turn', 1);
    const handle = (request) =>
      !searches(request) ? plain.reply(false) : request.body.includes('sealed') ? reply : paused;
    const { run, rescore, cli, maker } = await world(use, handle, { protocol: 'agent' });
    const values = valuesOf(await run(), 'built-in');
    expect(values).toMatchObject({ accuracy: 1, search_calls: 3, model_tokens: 20_200 });
    expect(maker.requests.findLast(searches).json.tools[0].max_uses).toBe(2);
    expect(valuesOf(await rescore(), 'built-in')).toEqual(values);
    await cli(['export', '--format', 'bundle', '-o', 'out']);
    expect(await cli(['verify', 'out'])).toMatchObject({ code: 0 });
  });

  it('cites its sources where the others are asked to', async () => {
    const handle = (request) => (searches(request) ? reply : plain.reply(false));
    const { run, own } = await world(use, handle, {}, { acceptable_sources: ['two.example'] });
    expect(valuesOf(await run(), 'built-in').acceptable_source).toBe(1);
    expect((await own()).detail.answer).toBe(`answer0 (${PAGE})`);
  });

  it('has failed where every search of it has', async () => {
    const broken = searchResult({ type: 'web_search_tool_result_error', error_code: 'unavailable' });
    const failing = claude([searchUse, broken, { type: 'text', text: 'Sorry.' }], 'end_turn', 0);
    const { run } = await world(use, (request) => (searches(request) ? failing : plain.reply(false)));
    expect(providerIn(await run(), 'built-in').trials.error).toBe(1);
  });

  it('is warned of where the model never searches', async () => {
    const { run } = await world(use, () => plain.reply(false));
    expect(codesOf(await run())).toContain('agent_did_not_search');
  });

  it.each([
    ['ollama:llama3', {}, /ollama:llama3 has none/],
    ['openai:gpt-3.5-turbo', {}, /has none/],
    [use, { protocol: 'retrieval' }, /built-in/],
  ])('is refused for %s with %j before anything is spent', async (model, settings, message) => {
    const { run, maker, vendor } = await world(model, () => ({}), settings);
    await expect(run()).rejects.toThrow(message);
    expect([...maker.requests, ...vendor.requests]).toEqual([]);
  });
});
