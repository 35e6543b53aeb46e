import { valueAt } from '../hits.js';
import { bearer, post, type Vendor } from './vendor.js';

const PER_1K: Record<string, number> = { standard: 5, fast: 5, flash: 5, deep: 50 };

export const linkup: Vendor = {
  use: 'linkup',
  title: 'Linkup',
  modes: Object.keys(PER_1K),
  origin: 'https://api.linkup.so',
  keys: ['LINKUP_API_KEY'],
  headers: bearer,
  terms: 'Its terms limit keeping results to text and data mining.',
  ratePerSecond: 10,
  price: {
    source: "Linkup's documentation",
    date: '2026-09',
    per1k: ({ depth }) => PER_1K[String(depth)],
    errorsFree: true,
  },
  request: ({ query, count, mode }) =>
    post('/v1/search', { q: query, depth: mode, outputType: 'searchResults', maxResults: count }),
  meaning({ body }) {
    const code = valueAt(body, 'error.code');
    if (code === 'SEARCH_QUERY_NO_RESULT') return 'empty';
    return code === 'INSUFFICIENT_FUNDS_CREDITS' || code === 'EXCEED_BUDGET_LIMIT' ? 'no_credit' : undefined;
  },
  list: 'results',
  items: (list) => (Array.isArray(list) ? list.filter((item) => valueAt(item, 'type') !== 'image') : list),
  hit: ({ url, name, content, publishedAt }) => ({ url, title: name, text: content, dates: [publishedAt] }),
  extract: {
    request: (url) => post('/v1/fetch', { url }),
    price: {
      source: "Linkup's documentation, second-hand",
      per1k: ({ renderJs, mode }) => (renderJs && mode === 'pro' ? 10 : renderJs || mode === 'pro' ? 5 : 1),
      missesFree: true,
    },
    missed: ({ body, reason }) => /^FETCH_/.test(String(valueAt(body, 'error.code'))) && reason,
    page: '',
    text: 'markdown',
  },
};
