import { textOf } from '../hits.js';
import { apiKey, post, type Vendor } from './vendor.js';

export const seltz: Vendor = {
  use: 'seltz',
  title: 'Seltz',
  modes: ['news'],
  origin: 'https://api.seltz.ai',
  keys: ['SELTZ_API_KEY'],
  headers: apiKey,
  band: 'news',
  ratePerSecond: 5,
  price: { source: 'OpenBenchmarks', date: '2026-09-15', per1k: () => 5 },
  request: ({ query, count, mode }) => post('/v1/search', { query, max_results: count, scope: mode }),
  list: 'documents',
  // A document has no title, but opens with a heading.
  hit: ({ url, content, published_date }) => ({
    url,
    title: textOf(content).match(/^\s*#+ (.*)/)?.[1],
    text: content,
    dates: [published_date],
  }),
};
