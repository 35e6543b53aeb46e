import { textOf } from '../hits.js';
import type { Vendor } from './vendor.js';

export const searxng: Vendor = {
  use: 'searxng',
  title: 'SearXNG',
  modes: ['general', 'news'],
  origin: null,
  keys: [],
  caveats: [
    'It takes no result count, so its one page is cut to K. It reads words that start with ! or : as commands.',
  ],
  ratePerSecond: 5,
  price: { source: 'self-hosted', per1k: () => 0 },
  request: ({ query, mode }) => ({
    method: 'GET',
    path: '/search',
    headers: {},
    fields: { q: query, format: 'json', categories: mode },
  }),
  meaning({ status, body: { results, unresponsive_engines: down } }) {
    if (status === 403)
      return { kind: 'refused', message: 'HTTP 403: JSON is off. Add json to search.formats in its settings.yml.' };
    if (!Array.isArray(results) || results.length > 0 || !Array.isArray(down) || down.length === 0) return undefined;
    const engines = down.slice(0, 10).map((pair) => textOf(pair).replace('\n', ': '));
    return { kind: 'unavailable', message: `No results, and engines did not respond (${engines.join('; ')}).` };
  },
  list: 'results',
  hit: ({ url, title, content, publishedDate }) => ({ url, title, text: content, dates: [publishedDate] }),
  markup: () => 'html',
};
