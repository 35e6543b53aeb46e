import { valueAt } from '../hits.js';
import { apiKey, post, type Vendor } from './vendor.js';

const isOpenWeb = (type: unknown): boolean => type === 'web' || type === 'news';

export const valyu: Vendor = {
  use: 'valyu',
  title: 'Valyu',
  // Its own default, `all`, adds dearer licensed sources that the other vendors do not search.
  modes: ['web', 'news', 'all', 'proprietary'],
  origin: 'https://api.valyu.ai',
  keys: ['VALYU_API_KEY'],
  headers: apiKey,
  ratePerSecond: 5,
  mostResults: 100,
  price: {
    source: "Valyu's undated price page, per result",
    per1k: ({ search_type, max_num_results }) => (isOpenWeb(search_type) ? 1.5 * Number(max_num_results) : undefined),
    worstPer1k: ({ search_type, max_num_results }) =>
      isOpenWeb(search_type) ? undefined : 50 * Number(max_num_results),
    billedAt: 'total_deduction_dollars',
  },
  request: ({ query, count, mode }) =>
    post('/v1/search', {
      query,
      search_type: mode,
      max_num_results: count,
      is_tool_call: true,
      relevance_threshold: 0.5,
    }),
  meaning: ({ status, reason, body: { results } }) =>
    status < 300 && /^no results/i.test(reason) && Array.isArray(results) && results.length === 0 ? 'empty' : undefined,
  list: 'results',
  hit: ({ url, title, content, publication_date, date }) => ({
    url,
    title,
    text: content == null || typeof content === 'string' ? content : JSON.stringify(content),
    dates: [publication_date, date],
  }),
  extract: {
    request: (url) => post('/v1/contents', { urls: [url] }),
    price: {
      source: "Valyu's price page, unconfirmed",
      per1k: () => 1,
      billed: { at: 'total_cost_dollars', usdEach: 1 },
      missesFree: true,
    },
    missed: ({ body }) =>
      (valueAt(body, 'results.0.status') === 'failed' || body.urls_failed === 1) &&
      (valueAt(body, 'results.0.error') || 'failed'),
    page: 'results.0',
    text: 'content',
  },
};
