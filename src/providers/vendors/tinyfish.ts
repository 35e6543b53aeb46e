import { apiKey, get, type Vendor } from './vendor.js';

export const tinyfish: Vendor = {
  use: 'tinyfish',
  title: 'TinyFish',
  modes: [],
  origin: 'https://api.search.tinyfish.ai',
  keys: ['TINYFISH_API_KEY'],
  headers: apiKey,
  caveats: ['It takes no result count, so its one page is cut to K.'],
  ratePerSecond: 30 / 60,
  price: { source: 'OpenBenchmarks', date: '2026-09-15', per1k: () => 0 },
  request: ({ query }) => get('/', { query }),
  list: 'results',
  hit: ({ url, title, snippet, date }) => ({ url, title, text: snippet, dates: [date] }),
  markup: () => 'html',
};
