import { bearer, post, type Vendor } from './vendor.js';

const PER_1K: Record<string, number> = { lite: 1.1, standard: 5 };

export const nimble: Vendor = {
  use: 'nimble',
  title: 'Nimble',
  modes: Object.keys(PER_1K),
  origin: 'https://sdk.nimbleway.com',
  keys: ['NIMBLE_API_KEY'],
  headers: bearer,
  ratePerSecond: 5,
  price: {
    source: 'OpenBenchmarks',
    date: '2026-09-15',
    per1k: ({ search_depth, full_content }) => (full_content ? undefined : PER_1K[String(search_depth)]),
  },
  request: ({ query, count, mode }) =>
    post('/v2/search', { query, search_depth: mode, focus: 'general', max_results: count, full_content: false }),
  list: 'results',
  hit: ({ url, title, description, content }) => ({ url, title, text: [description, content] }),
};
