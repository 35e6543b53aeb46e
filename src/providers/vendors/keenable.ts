import { apiKey, get, post, type Vendor } from './vendor.js';

export const keenable: Vendor = {
  use: 'keenable',
  title: 'Keenable',
  modes: ['pro', 'realtime'],
  origin: 'https://api.keenable.ai',
  keys: ['KEENABLE_API_KEY'],
  headers: apiKey,
  ratePerSecond: 10,
  mostResults: 50,
  price: { source: "Keenable's price past its free allowance, second-hand", date: '2026-12', per1k: () => 4 },
  request: ({ query, count, mode }) => post('/v1/search', { query, mode, max_results: count }),
  list: 'results',
  hit: ({ url, title, description, snippet, published_at }) => ({
    url,
    title,
    text: [snippet, description],
    dates: [published_at],
  }),
  extract: {
    request: (url) => get('/v1/fetch', { url }),
    page: '',
    text: 'content',
  },
};
