import { isObject } from '../../core/json.js';
import { valueAt } from '../hits.js';
import { get, hasOnly, type Received, type Vendor } from './vendor.js';

const LISTS: Record<string, string> = { web: 'web.results', news: 'results', context: 'grounding.generic' };

/** The headers hold a figure per second, then one per month. A monthly limit of 0 is no limit. */
function monthIsSpent({ headers }: Received): boolean {
  const [limit, left] = ['limit', 'remaining'].map((name) => headers[`x-ratelimit-${name}`]?.split(',')[1]);
  return Number(limit) > 0 && Number(left) === 0;
}

/** The context endpoint keeps dates apart, each in several spellings. */
function contextDates({ body: { sources } }: Received, url: unknown): unknown[] {
  const spellings = [isObject(sources) ? valueAt(sources[String(url)], 'age') : null].flat();
  return [...spellings.filter((spelling) => /^\d{4}-/.test(String(spelling))), ...spellings];
}

export const brave: Vendor = {
  use: 'brave',
  title: 'Brave',
  modes: Object.keys(LISTS),
  origin: 'https://api.search.brave.com',
  keys: ['BRAVE_API_KEY', 'BRAVE_SEARCH_API_KEY'],
  headers: (key) => ({ 'x-subscription-token': key }),
  terms:
    'Its standard terms forbid storing results, and using them to evaluate or benchmark AI models or services. Storage rights are sold separately.',
  ratePerSecond: 50,
  longestQuery: { characters: 600, words: 75 },
  mostResults: (mode) => (mode === 'web' ? 20 : 50),
  price: { source: "Brave's price page, second-hand", date: '2026-11', per1k: () => 5 },
  request: ({ query, count, mode }) =>
    mode === 'context'
      ? // Here `count` is how many pages it considers: 20 by default.
        get('/res/v1/llm/context', { q: query, count: Math.max(20, count), maximum_number_of_urls: count })
      : get(`/res/v1/${mode}/search`, { q: query, count, result_filter: mode === 'web' ? 'web' : undefined }),
  meaning(reply) {
    const { status, body, mode } = reply;
    const code = valueAt(body, 'error.code');
    if (code === 'SUBSCRIPTION_TOKEN_INVALID' || code === 'OPTION_NOT_IN_PLAN') return 'bad_key';
    if (code === 'USAGE_LIMIT_EXCEEDED' || code === 'QUOTA_LIMITED') return 'no_credit';
    if (status === 429 && monthIsSpent(reply)) return 'no_credit';
    return status === 200 && mode === 'web' && body.type === 'search' && body.web == null ? 'empty' : undefined;
  },
  list: (mode) => LISTS[mode] ?? '',
  items: (list, { body }) => list ?? (hasOnly(body.grounding, ['generic', 'poi', 'map']) ? [] : undefined),
  hit: ({ url, title, description, extra_snippets, snippets, page_age, age }, reply) => ({
    url,
    title,
    text: [description, extra_snippets, snippets],
    dates: reply.mode === 'context' ? contextDates(reply, url) : [page_age, age],
  }),
  markup: (mode) => (mode === 'context' ? 'markdown' : 'html'),
};
