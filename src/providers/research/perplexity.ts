import type { JsonObject } from '../../core/json.js';
import { valueAt } from '../hits.js';
import { bearer } from '../vendors/vendor.js';
import type { JobState } from './researcher.js';
import { responseState } from './responses.js';
import { ended, listAt, numberAt, numberedIn, type ResearchVendor, sourcesIn, type Tariff, textAt } from './vendor.js';

const EFFORTS: Record<string, Tariff> = {
  high: { likely: 1, worst: 5 },
  fast: { likely: 0.01, worst: 0.1 },
  low: { likely: 0.05, worst: 0.5 },
  medium: { likely: 0.3, worst: 2 },
  xhigh: { likely: 2, worst: 10 },
};

/** The retired Sonar shape, in which reports were saved. */
function sonarState(body: JsonObject): JobState {
  const urls = valueAt(body, 'citations');
  const results = listAt(body, 'search_results');
  const draft = {
    text: textAt(body, 'choices.0.message.content'),
    numbered: numberedIn(Array.isArray(urls) ? urls.map((url) => ({ url })) : results),
    consulted: sourcesIn(results),
    model: textAt(body, 'model'),
  };
  return ended(draft, textAt(body, 'choices.0.finish_reason') === 'length' ? 'length' : undefined);
}

export const perplexity: ResearchVendor = {
  use: 'perplexity-research',
  title: 'Perplexity',
  modes: Object.keys(EFFORTS),
  origin: 'https://api.perplexity.ai',
  keys: ['PERPLEXITY_API_KEY'],
  headers: bearer,
  path: '/v1/agent',
  suffixes: { poll: '', cancel: '/cancel' },
  prices: { source: 'the reply', date: '2026-11' },
  tariff: (fields) => EFFORTS[textAt(fields, 'effort').replace(/@.*/, '')] ?? {},
  fields: (input, effort) => ({ input, effort, background: true }),
  state(body) {
    if (body.choices) return sonarState(body);
    const results = listAt(body, 'output', 'search_results').flatMap((item) => listAt(item, 'results'));
    const opened = listAt(body, 'output', 'fetch_url_results').flatMap((item) => listAt(item, 'contents'));
    const numbered = numberedIn(results, (result) => textAt(result, 'id'));
    return responseState(body, { numbered, consulted: sourcesIn(opened) });
  },
  usage: (body) => ({
    inputTokens: numberAt(body, 'usage.input_tokens'),
    outputTokens: numberAt(body, 'usage.output_tokens'),
    billedUsd: numberAt(body, 'usage.cost.total_cost'),
  }),
};
