import { get, type Vendor } from './vendor.js';

const HOST = 'google-search74.p.rapidapi.com';

export const rapidapiGoogle: Vendor = {
  use: 'rapidapi-google',
  title: 'Google Search on RapidAPI',
  modes: [],
  origin: `https://${HOST}`,
  keys: ['RAPIDAPI_KEY', 'RAPIDAPI_API_KEY'],
  headers: (key) => ({ 'x-rapidapi-key': key, 'x-rapidapi-host': HOST }),
  ratePerSecond: 5,
  price: { source: 'OpenBenchmarks', date: '2026-09-15', per1k: () => 3 },
  request: ({ query, count }) => get('/', { query, limit: count }),
  list: 'results',
  hit: ({ url, title, description, timestamp }) => ({ url, title, text: description, dates: [timestamp] }),
  markup: () => 'html',
};
