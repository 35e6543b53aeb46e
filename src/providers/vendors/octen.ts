import { valueAt } from '../hits.js';
import { apiKey, post, type Vendor } from './vendor.js';

const BY_CODE: Record<number, 'refused' | 'bad_key' | 'no_credit' | 'throttled'> = {
  400: 'refused',
  401: 'bad_key',
  403: 'no_credit',
  429: 'throttled',
};

export const octen: Vendor = {
  use: 'octen',
  title: 'Octen',
  modes: [],
  origin: 'https://api.octen.ai',
  keys: ['OCTEN_API_KEY'],
  headers: apiKey,
  ratePerSecond: 10,
  longestQuery: { characters: 500 },
  mostResults: 100,
  price: {
    source: "Octen's price page, second-hand; it is advertised as 80% off",
    date: '2026-10',
    per1k: () => 1,
  },
  request: ({ query, count }) => post('/search', { query, count }),
  meaning({ status, body: { code } }) {
    if (status === 403) return 'no_credit';
    // Any code but 0 is an error, also inside a 200.
    return status < 300 && typeof code === 'number' && code !== 0 ? (BY_CODE[code] ?? 'unavailable') : undefined;
  },
  list: 'data.results',
  hit: ({ url, title, highlight, full_content, time_published }) => ({
    url,
    title,
    text: [highlight, full_content],
    dates: [time_published],
  }),
  extract: {
    request: (url) => post('/extract', { urls: [url] }),
    missed: ({ body }) => valueAt(body, 'data.results.0.error_message'),
    page: 'data.results.0',
    text: 'full_content',
  },
};
