import { billedSearches } from '../../models/searches.js';
import { bearer } from '../vendors/vendor.js';
import { responseState } from './responses.js';
import { listAt, numberAt, type ResearchVendor, sourcesIn, type Tariff, textAt } from './vendor.js';

const MODEL = 'gpt-6.1-sol';
const TOKEN_PRICES: Record<string, Tariff> = {
  [MODEL]: { per1mInput: 2, per1mOutput: 10, cachedShare: 0.05, likely: 1.5, worst: 8 },
};

/** A general model that searches in the background. The deep-research models are retired. */
export const openai: ResearchVendor = {
  use: 'openai-research',
  title: 'OpenAI',
  modes: ['high', 'low', 'medium', 'xhigh'],
  origin: 'https://api.openai.com',
  keys: ['OPENAI_API_KEY'],
  headers: bearer,
  path: '/v1/responses',
  suffixes: { poll: '', cancel: '/cancel' },
  prices: { source: 'third-party price list', date: '2026-11-13' },
  metered: true,
  tariff: (fields) => ({ per1kSearches: 10, ...TOKEN_PRICES[textAt(fields, 'model')] }),
  fields: (input, effort) => ({
    model: MODEL,
    input,
    background: true,
    tools: [{ type: 'web_search' }],
    tool_choice: 'required',
    reasoning: { effort },
    include: ['web_search_call.action.sources'],
  }),
  state(body) {
    const calls = listAt(body, 'output', 'web_search_call');
    return responseState(body, {
      consulted: sourcesIn(calls.flatMap((call) => [call.action, ...listAt(call, 'action.sources')])),
    });
  },
  usage: (body) => ({
    inputTokens: numberAt(body, 'usage.input_tokens'),
    cachedTokens: numberAt(body, 'usage.input_tokens_details.cached_tokens'),
    outputTokens: numberAt(body, 'usage.output_tokens'),
    writtenTokens: numberAt(body, 'usage.input_tokens_details.cache_write_tokens'),
    searches: billedSearches('responses', body),
  }),
};
