import { encode } from '../address.js';
import { valueAt } from '../hits.js';
import { bearer, get, type Vendor } from './vendor.js';

const USD_PER_TOKEN = 0.05 / 1e6;

export const jina: Vendor = {
  use: 'jina',
  title: 'Jina',
  modes: ['web', 'news'],
  origin: 'https://s.jina.ai',
  keys: ['JINA_API_KEY'],
  headers: bearer,
  ratePerSecond: 100 / 60,
  mostResults: 20,
  price: {
    source: 'inferred from its token counts, unverified',
    date: '2026-05',
    per1k: ({ num, type }) => 0.5 * Math.ceil(Number(num) / 10) * (type === 'news' ? 5 : 1),
    credits: { at: 'meta.usage.tokens', usdEach: USD_PER_TOKEN },
  },
  request: ({ query, count, mode }) => ({
    ...get('/', { q: query, num: count, type: mode }),
    // Otherwise it fetches every page, which is slow and billed by length.
    headers: { 'x-respond-with': 'no-content' },
  }),
  meaning({ status, body, reason }) {
    if (status === 422 && /^No search results/i.test(reason)) return 'empty';
    // The key's plan does not allow the request; the balance is not at fault.
    return body.status === 40202 ? 'refused' : undefined;
  },
  list: 'data',
  hit: ({ url, title, description, content, date, publishedTime }) => ({
    url,
    title,
    text: [description, content],
    dates: [publishedTime, date],
  }),
  extract: {
    origin: 'https://r.jina.ai',
    request: (url) =>
      get(`/${/^https?:/i.test(url) && URL.canParse(url) ? new URL(url).href.replace(/#.*/s, '') : encode(url)}`, {}),
    // A page is billed by its length, so it has no list price. The worst case is one of 100,000 tokens.
    price: {
      source: 'its token price, second-hand',
      worstPer1k: 5,
      billed: { at: 'data.usage.tokens', usdEach: USD_PER_TOKEN },
    },
    missed({ body }) {
      // A site's error page comes back as a success.
      const site = Number(
        valueAt(body, 'data.httpStatus') ?? String(valueAt(body, 'data.warning')).match(/returned error (\d+)/)?.[1],
      );
      return site >= 400 && `The site answered HTTP ${site}.`;
    },
    page: 'data',
    text: 'content',
  },
};
