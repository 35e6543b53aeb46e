import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { findCitations } from '../../src/features/research/citations/find.js';
import { RESEARCH_KINDS } from '../../src/providers/research/kinds.js';
import { savedReports } from '../../src/providers/research/saved.js';
import { describeWithData, sharedData } from '../support/needs.js';
import { project, toJsonl } from '../support/project.js';

const replyOf = (body, status = 200) => ({ status, headers: {}, body: Buffer.from(JSON.stringify(body)) });

function read(vendor, body, { status, earlier = [], ...spec } = {}) {
  const kind = RESEARCH_KINDS.find(({ use }) => use === `${vendor}-research`);
  const { research } = kind.create({ name: vendor, use: kind.use, mode: kind.modes[0], ...spec }, { env: {} });
  const request = { kind: 'submit', query: { id: 'q', query: 'Why?' }, earlier: earlier.map((turn) => replyOf(turn)) };
  return research.read(replyOf(body, status), request);
}

describeWithData('recorded research replies', () => {
  const folder = sharedData('research/responses');
  const recorded = (name) => JSON.parse(readFileSync(`${folder}/${name}.json`, 'utf8'));
  const cited = (name) => findCitations(read(name.split('-')[0], recorded(name)).state.draft);

  it('all parse', () => {
    const names = readdirSync(folder).map((file) => file.replace('.json', ''));
    const states = names.map((name) => read(name.split('-')[0], recorded(name)).state);
    expect(states.filter(({ draft }) => draft?.text.trim())).toHaveLength(11);
    expect(states.flatMap(({ status }) => (status === 'done' ? [] : status))).toEqual(['paused', 'working', 'working']);
  });

  it("counts OpenAI's annotated links once, and prices its searches and cached tokens", () => {
    const { marks, consulted } = cited('openai-web-search');
    expect(marks).toHaveLength(10);
    expect(consulted.length).toBeGreaterThan(0);
    const body = recorded('openai-web-search');
    const searches = body.output.filter(({ action }) => action?.type === 'search').length;
    const tokens = ((19_681 - 3712) * 2 + 3712 * 0.1 + 3773 * 10) / 1e6;
    expect(read('openai', body).cost.listUsd).toBeCloseTo(tokens + searches * 0.01, 9);
    expect(cited('openai-web-search-no-citations').pages).toEqual([]);
  });

  it("turns Gemini's byte offsets into places", () => {
    const { text, marks } = cited('gemini-generate-content-grounding');
    const { groundingSupports } = recorded('gemini-generate-content-grounding').candidates[0].groundingMetadata;
    expect(new Set(marks.map(({ start, end }) => text.slice(start, end)))).toEqual(
      new Set(groundingSupports.map(({ segment }) => segment.text)),
    );
    expect(cited('gemini-interaction-google-search').marks).toHaveLength(18);
  });

  it("tells Perplexity's one cited result from the nine consulted, and takes its bill", () => {
    const { pages, consulted } = cited('perplexity-agent-web-search');
    expect(pages).toHaveLength(1);
    expect(consulted.length).toBeGreaterThan(6);
    expect(read('perplexity', recorded('perplexity-agent-web-search')).cost.billedUsd).toBe(0.00119);
  });

  it("follows Parallel's markers to its references, not into its basis", () => {
    const { marks, pages } = cited('parallel-task-output-text');
    const second = marks.find(({ label }) => label === '2');
    expect(pages[second.page].url).toContain('coffeeshopkeys.com');
    expect(cited('parallel-task-output-json').citedAsWhole).toBe(true);
  });

  it("adds up Anthropic's turns", () => {
    const { cost } = read('anthropic', recorded('anthropic-pause-turn-2'), {
      earlier: [recorded('anthropic-pause-turn-1')],
    });
    expect(cost.inputTokens).toBe(896_017);
    expect(cost.listUsd).toBeCloseTo((896_017 * 2 + 2037 * 10) / 1e6 + 0.15, 9);
    expect(new Set(cited('anthropic-web-search').marks.map(({ start }) => start)).size).toBe(3);
  });
});

describe('endings', () => {
  const message = { type: 'message', content: [{ type: 'output_text', text: 'Half a' }] };

  it.each([
    ['openai', { status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' }, output: [message] }],
    [
      'gemini',
      { status: 'budget_exceeded', steps: [{ type: 'model_output', content: [{ type: 'text', text: 'Half a' }] }] },
    ],
    ['exa', { status: 'completed', stopReason: 'budget_reached', output: { text: 'Half a' } }],
    ['anthropic', { stop_reason: 'max_tokens', content: [{ type: 'text', text: 'Half a' }] }],
  ])('marks a report that %s cut off', (vendor, body) => {
    expect(read(vendor, body).state.draft).toMatchObject({ text: 'Half a', cutOff: expect.stringContaining('early') });
  });

  it.each([
    ['openai', { status: 'failed', error: { message: 'It broke.' } }, 'It broke.'],
    ['openai', { status: 'incomplete', output: [] }, 'no report'],
    ['gemini', { id: 'j', status: 'requires_action' }, 'wait for input'],
    ['perplexity', { status: 'cancelled' }, 'cancelled'],
    ['parallel', { run_id: 'j', status: 'action_required' }, 'wait for input'],
    ['tavily', { status: 'failed' }, 'no reason given'],
    [
      'anthropic',
      {
        stop_reason: 'end_turn',
        content: [{ type: 'web_search_tool_result', content: { error_code: 'unavailable' } }],
      },
      'unavailable',
    ],
  ])('sees that a job of %s has failed', (vendor, body, words) => {
    expect(read(vendor, body).state).toMatchObject({ status: 'failed', message: expect.stringContaining(words) });
  });

  it.each([
    ['gemini', 400, { error: { details: [{ reason: 'API_KEY_INVALID' }] } }, 'bad_key'],
    ['openai', 429, { error: { code: 'insufficient_quota' } }, 'no_credit'],
    ['tavily', 432, { detail: { error: 'Over the plan.' } }, 'no_credit'],
    ['parallel', 403, { error: { message: 'Invalid processor' } }, 'refused'],
  ])('knows what %s means by HTTP %i', (vendor, status, body, kind) => {
    expect(read(vendor, body, { status }).failure.kind).toBe(kind);
  });

  it('leaves a cost unknown until its rates are given', () => {
    const usage = { total_input_tokens: 1e6, total_output_tokens: 1e5, grounding_tool_count: [{ count: 100 }] };
    const body = { status: 'completed', steps: [], usage };
    expect(read('gemini', body).cost.listUsd).toBeNull();
    expect(read('gemini', body, { usd_per_1m_input: 2, usd_per_1m_output: 12 }).cost.listUsd).toBeCloseTo(4.6);
  });
});

it('keeps the number of a source that follows one with no address', () => {
  const { draft } = read('perplexity', {
    choices: [{ message: { content: 'It runs 14 vessels [2].' } }],
    search_results: [{ title: 'A file' }, { url: 'https://b.example/' }, { url: 'https://c.example/' }],
  }).state;
  expect(findCitations(draft).pages).toMatchObject([{ url: 'https://b.example/' }]);
});

it('gives two queries with one text each its own saved report', async () => {
  const queries = ['a', 'b'].map((id) => ({ id, query: 'Why?' }));
  const rows = queries.map(({ id, query }) => ({ query_id: id, query, report: `Report ${id}` }));
  const { open, research } = savedReports(project({ 'saved.jsonl': toJsonl(rows) }).path('saved.jsonl'));
  await open({ queries, live: true });
  for (const query of queries) {
    const { reply } = await research.send({ kind: 'submit', query }, { timeoutMs: 9000, signal: AbortSignal.any([]) });
    expect(research.read(reply).state.draft.text).toBe(`Report ${query.id}`);
  }
});
