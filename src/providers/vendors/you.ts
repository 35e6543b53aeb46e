import { valueAt } from '../hits.js';
import { apiKey, hasOnly, post, type Vendor } from './vendor.js';

export const you: Vendor = {
  use: 'you',
  title: 'You.com',
  modes: ['snippets', 'highlights'],
  origin: 'https://ydc-index.io',
  keys: ['YDC_API_KEY', 'YOU_API_KEY'],
  headers: apiKey,
  terms: 'Its terms restrict building stores of results.',
  caveats: ['It ranks web and news results apart; news counts only after the web results.'],
  ratePerSecond: 10,
  mostResults: 100,
  price: {
    source: "You.com's documentation",
    date: '2026-09',
    per1k: () => 5,
    // Any page of either section may be fetched live.
    worstPer1k: ({ extraction, count }) =>
      valueAt(extraction, 'extraction_mode') === 'full_page' ? 5 + 2 * Number(count) : undefined,
  },
  request: ({ query, count, mode, params }) => ({
    // Lists and objects can only be sent in a body.
    method: mode === 'highlights' || Object.values(params).some((value) => typeof value === 'object') ? 'POST' : 'GET',
    path: '/v1/search',
    fields: { query, count, ...(mode === 'highlights' && { extraction: { extraction_mode: mode } }) },
  }),
  list: 'results.web',
  items(web, { body: { results } }) {
    const first = web ?? (hasOnly(results, ['web', 'news']) ? [] : undefined);
    const news = valueAt(results, 'news');
    return Array.isArray(first) && Array.isArray(news) ? [...first, ...news] : first;
  },
  hit: ({ url, title, description, snippets, contents, page_age }) => ({
    url,
    title,
    text: [description, snippets, valueAt(contents, 'highlights'), valueAt(contents, 'markdown')],
    dates: [page_age],
  }),
  extract: {
    request: (url) => post('/v1/contents', { urls: [url], formats: ['markdown'] }),
    price: { source: "You.com's documentation", per1k: () => 1 },
    page: '0',
    text: 'markdown',
  },
};
