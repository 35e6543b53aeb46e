import { valueAt } from '../hits.js';
import { get, type Vendor } from './vendor.js';

export const serpapi: Vendor = {
  use: 'serpapi',
  title: 'SerpApi',
  modes: ['google'],
  origin: 'https://serpapi.com',
  keys: ['SERPAPI_API_KEY', 'SERPAPI_KEY'],
  caveats: ['Only ranked results count; an answer box or an AI overview does not.'],
  ratePerSecond: 5,
  mostResults: 10,
  price: { source: "SerpApi's smallest plan, second-hand", date: '2026', per1k: () => 25 },
  request: ({ query, count, mode, key }) =>
    // A cached reply would spoil repeats and latency.
    get('/search', { engine: mode, q: query, num: count, no_cache: true, api_key: key }),
  meaning({ status, body, reason }) {
    const outcome = valueAt(body, 'search_metadata.status');
    if (status !== 200) return undefined;
    if (outcome === 'Error') return 'unavailable';
    const hasResults = [body.organic_results ?? []].flat().length > 0;
    const foundNothing = outcome === 'Success' || /returned any results/i.test(reason);
    return body.error && foundNothing && !hasResults ? 'empty' : undefined;
  },
  list: 'organic_results',
  needs: 'link',
  hit: ({ link, title, snippet, date }) => ({ url: link, title, text: snippet, dates: [date] }),
  markup: () => 'html',
};
