import { textOf } from '../hits.js';
import { get, type Vendor } from './vendor.js';

/** The words of the page that SearXNG itself sends for a format that is off. */
const OWN_PAGE = /permission to access the requested resource/;
const JSON_OFF = 'JSON is off in SearXNG unless you add json to search.formats in its settings.yml.';
const OR_PROXY = 'If it is there, a proxy or firewall on the way refused the request: check HTTPS_PROXY and NO_PROXY.';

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
  request: ({ query, mode }) => get('/search', { q: query, format: 'json', categories: mode }),
  meaning({ status, reason, body: { results, unresponsive_engines: down } }) {
    if (status === 403)
      return {
        kind: 'bad_key',
        message: 'HTTP 403',
        fix: OWN_PAGE.test(reason) ? JSON_OFF : `${JSON_OFF} ${OR_PROXY}`,
      };
    if (!Array.isArray(results) || results.length > 0 || !Array.isArray(down) || down.length === 0) return undefined;
    const engines = down.slice(0, 10).map((pair) => textOf(pair).replace('\n', ': '));
    return { kind: 'unavailable', message: `No results, and engines did not respond (${engines.join('; ')}).` };
  },
  list: 'results',
  hit: ({ url, title, content, publishedDate }) => ({ url, title, text: content, dates: [publishedDate] }),
  markup: () => 'html',
};
