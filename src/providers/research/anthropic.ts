import type { JsonObject } from '../../core/json.js';
import type { Draft } from '../../core/research.js';
import { ended, joinParts, listAt, numberAt, type ResearchVendor, sourcesIn, type Tariff, textAt } from './vendor.js';

const MODELS: Record<string, string> = { sonnet: 'claude-sonnet-5-5', opus: 'claude-opus-5-5' };
const TOKEN_PRICES: Record<string, Tariff> = {
  'claude-sonnet-5-5': { per1mInput: 2, per1mOutput: 10, cachedShare: 0.05, likely: 1.5, worst: 6 },
  'claude-opus-5-5': { per1mInput: 4, per1mOutput: 20, cachedShare: 0.05, likely: 3, worst: 12 },
};
/** Every turn pays for all the earlier ones again. */
const MOST_TURNS = 5;

/** A cited block is itself the claim. */
function partOf(block: JsonObject): Draft {
  if (block.type !== 'text') return { text: block.type === 'server_tool_use' ? '\n\n' : '' };
  const text = textAt(block, 'text');
  return { text, spans: sourcesIn(listAt(block, 'citations')).map((it) => ({ ...it, start: 0, end: text.length })) };
}

function draftOf(blocks: JsonObject[]): Draft {
  const results = blocks.flatMap((block) => (block.type === 'web_search_tool_result' ? listAt(block, 'content') : []));
  const isSearch = ({ type }: JsonObject): boolean => type === 'server_tool_use' || type === 'web_search_tool_result';
  // What it says between searches is narration, until it cites something.
  const firstCited = blocks.findIndex((block) => listAt(block, 'citations').length > 0);
  const lastText = blocks.findLastIndex(({ type }) => type === 'text');
  const start = blocks.slice(0, firstCited < 0 ? lastText + 1 : firstCited).findLastIndex(isSearch) + 1;
  return { ...joinParts(blocks.slice(start).map(partOf)), consulted: sourcesIn(results) };
}

/** A model with the web search tool. It answers in the same request, and pauses when a turn grows long. */
export const anthropic: ResearchVendor = {
  use: 'anthropic-research',
  title: 'Anthropic',
  modes: Object.keys(MODELS),
  origin: 'https://api.anthropic.com',
  keys: ['ANTHROPIC_API_KEY'],
  headers: (key) => ({ 'x-api-key': key, 'anthropic-version': '2023-06-01' }),
  path: '/v1/messages',
  suffixes: {},
  prices: { source: 'third-party price list', date: '2026-12' },
  metered: true,
  tariff: (fields) => ({ per1kSearches: 10, ...TOKEN_PRICES[textAt(fields, 'model')] }),
  fields: (query, mode, earlier) => ({
    model: MODELS[mode],
    max_tokens: 16_000,
    messages: [{ role: 'user', content: query }, ...earlier.map(({ content }) => ({ role: 'assistant', content }))],
    tools: [{ type: 'web_search_20250305', name: 'web_search', max_uses: 20 }],
  }),
  state(body, earlier) {
    const reason = textAt(body, 'stop_reason');
    if (reason === '') return undefined;
    if (reason === 'pause_turn' && earlier.length + 1 < MOST_TURNS) return { status: 'paused' };
    const blocks = [...earlier, body].flatMap((turn) => listAt(turn, 'content'));
    const draft = { ...draftOf(blocks), model: textAt(body, 'model') };
    const faults = new Set(blocks.flatMap((block) => textAt(block, 'content.error_code') || []));
    if (faults.size > 0 && draft.consulted?.length === 0)
      return { status: 'failed', message: `Every search of the job failed (${[...faults].join(', ')}).` };
    return ended(draft, reason === 'end_turn' || reason === 'stop_sequence' ? undefined : reason);
  },
  usage(body) {
    const count = (name: string): number | undefined => numberAt(body, `usage.${name}`);
    const [input, cachedTokens = 0] = [count('input_tokens'), count('cache_read_input_tokens')];
    return {
      inputTokens: input === undefined ? undefined : input + cachedTokens + (count('cache_creation_input_tokens') ?? 0),
      cachedTokens,
      writtenTokens: count('cache_creation_input_tokens'),
      outputTokens: count('output_tokens'),
      searches: count('server_tool_use.web_search_requests') ?? 0,
    };
  },
};
