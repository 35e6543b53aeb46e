import { bearer, post, type Vendor } from './vendor.js';

export const perplexity: Vendor = {
  use: 'perplexity',
  title: 'Perplexity Search',
  modes: ['web', 'fast'],
  origin: 'https://api.perplexity.ai',
  keys: ['PERPLEXITY_API_KEY'],
  headers: bearer,
  ratePerSecond: 50,
  mostResults: 20,
  price: {
    source: "Perplexity's documentation",
    date: '2026-12',
    per1k: ({ search_type }) => (search_type === 'fast' ? 1 : 5),
  },
  request: ({ query, count, mode }) => post('/search', { query, max_results: count, search_type: mode }),
  list: 'results',
  hit: ({ url, title, snippet, date }) => ({ url, title, text: snippet, dates: [date] }),
};
