import { encode } from '../address.js';
import { valueAt } from '../hits.js';
import { get, type Vendor } from './vendor.js';

const ENGLISH = 'https://en.wikipedia.org';

/** A result has no address. `base_url` can name another language's Wikipedia. */
function articleUrl(title: string, asked: string): string {
  const [site = ENGLISH] = asked.match(/^https:\/\/[\w-]+\.wikipedia\.org/) ?? [];
  return `${site}/wiki/${encode(title.replaceAll(' ', '_')).replace(/%(2C|2F|3A)/g, decodeURIComponent)}`;
}

export const wikipedia: Vendor = {
  use: 'wikipedia',
  title: 'Wikipedia',
  modes: [],
  origin: ENGLISH,
  keys: [],
  caveats: ["Every word must match, so whole questions often find nothing. A hit's date is that of the last edit."],
  ratePerSecond: 5,
  longestQuery: { characters: 300 },
  mostResults: 500,
  price: { source: 'free of charge', per1k: () => 0 },
  request: ({ query, count }) =>
    get('/w/api.php', { action: 'query', list: 'search', format: 'json', srsearch: query, srlimit: count }),
  meaning({ status, body }) {
    if (status === 403) return 'refused';
    const code = valueAt(body, 'error.code');
    if (status !== 200 || typeof code !== 'string') return undefined;
    if (code === 'ratelimited') return 'throttled';
    return /maxlag|busy|backend|internal|timeout/.test(code) ? 'unavailable' : 'refused';
  },
  list: 'query.search',
  needs: 'title',
  hit: ({ title, snippet, timestamp }, { url }) => ({
    url: typeof title === 'string' && title ? articleUrl(title, url) : null,
    title,
    text: snippet,
    dates: [timestamp],
  }),
  markup: () => 'html',
};
