import { valueAt } from '../hits.js';
import { bearer, post, type Vendor } from './vendor.js';

export const tavily: Vendor = {
  use: 'tavily',
  title: 'Tavily',
  modes: ['basic', 'advanced', 'fast', 'ultra-fast'],
  origin: 'https://api.tavily.com',
  keys: ['TAVILY_API_KEY'],
  headers: bearer,
  caveats: ['Its results have dates only with topic: news or include_published_date: true under params.'],
  ratePerSecond: 16,
  longestQuery: { characters: 400 },
  mostResults: 20,
  price: {
    source: "Tavily's credits page, second-hand",
    date: '2026-11',
    per1k: ({ search_depth }) => (search_depth === 'advanced' ? 16 : 8),
    worstPer1k: ({ auto_parameters }) => (auto_parameters ? 16 : undefined),
    credits: { at: 'usage.credits', usdEach: 0.008 },
  },
  request: ({ query, count, mode }) =>
    post('/search', { query, search_depth: mode, max_results: count, include_usage: true }),
  meaning: ({ status }) => (status === 432 || status === 433 ? 'no_credit' : undefined),
  list: 'results',
  hit: ({ url, title, content, raw_content, published_date }) => ({
    url,
    title,
    text: [content, raw_content],
    dates: [published_date],
  }),
  extract: {
    request: (url) => post('/extract', { urls: [url] }),
    // The credits in a reply accrue once in five pages, so they say nothing about this one.
    price: {
      source: "Tavily's credits page",
      per1k: ({ extract_depth }) => (extract_depth === 'advanced' ? 3.2 : 1.6),
      missesFree: true,
    },
    missed: ({ body }) => valueAt(body, 'failed_results.0') && (valueAt(body, 'failed_results.0.error') || 'failed'),
    page: 'results.0',
    text: 'raw_content',
  },
};
