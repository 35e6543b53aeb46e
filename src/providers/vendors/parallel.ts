import { valueAt } from '../hits.js';
import { apiKey, pastTen, post, type Vendor } from './vendor.js';

const PER_1K: Record<string, number> = { advanced: 5, basic: 5, fast: 1, turbo: 1 };

export const parallel: Vendor = {
  use: 'parallel',
  title: 'Parallel',
  modes: Object.keys(PER_1K),
  origin: 'https://api.parallel.ai',
  keys: ['PARALLEL_API_KEY'],
  headers: apiKey,
  terms: 'Its terms restrict building stores of results.',
  ratePerSecond: 10,
  mostResults: 20,
  price: {
    source: "Parallel's price page, second-hand",
    date: '2026-11',
    per1k: (fields) => Number(PER_1K[String(fields.mode)]) + pastTen(valueAt(fields, 'advanced_settings.max_results')),
  },
  request: ({ query, count, mode }) =>
    post('/v1/search', { objective: query, search_queries: [query], mode, advanced_settings: { max_results: count } }),
  list: 'results',
  hit: ({ url, title, excerpts, publish_date }) => ({ url, title, text: excerpts, dates: [publish_date] }),
  extract: {
    // Without `full_content`, it gives only excerpts.
    request: (url) => post('/v1/extract', { urls: [url], advanced_settings: { full_content: true } }),
    price: { source: "Parallel's price page, second-hand", per1k: () => 1 },
    missed: ({ body }) => valueAt(body, 'errors.0.error_type'),
    page: 'results.0',
    text: 'full_content',
  },
};
