import { bearer, type Vendor } from './vendor.js';

export const jina: Vendor = {
  use: 'jina',
  title: 'Jina',
  modes: ['web', 'news'],
  origin: 'https://s.jina.ai',
  keys: ['JINA_API_KEY'],
  ratePerSecond: 100 / 60,
  mostResults: 20,
  price: {
    source: 'inferred from its token counts, unverified',
    date: '2026-05',
    per1k: ({ num, type }) => 0.5 * Math.ceil(Number(num) / 10) * (type === 'news' ? 5 : 1),
    credits: { at: 'meta.usage.tokens', usdEach: 0.05 / 1e6 },
  },
  request: ({ query, count, mode, key }) => ({
    method: 'GET',
    path: '/',
    // Otherwise it fetches every page, which is slow and billed by length.
    headers: { ...bearer(key), 'x-respond-with': 'no-content' },
    fields: { q: query, num: count, type: mode },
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
};
