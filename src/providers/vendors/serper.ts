import { apiKey, post, type Vendor } from './vendor.js';

export const serper: Vendor = {
  use: 'serper',
  title: 'Serper',
  modes: ['web', 'news'],
  origin: 'https://google.serper.dev',
  keys: ['SERPER_API_KEY'],
  headers: apiKey,
  caveats: ['Only ranked results count; an answer box does not.'],
  ratePerSecond: 5,
  mostResults: 10,
  price: {
    source: "Serper's smallest pack, second-hand",
    date: '2026-10-26',
    per1k: () => 1,
    credits: { at: 'credits', usdEach: 0.001 },
  },
  request: ({ query, count, mode }) => post(mode === 'news' ? '/news' : '/search', { q: query, num: count }),
  list: (mode) => (mode === 'news' ? 'news' : 'organic'),
  needs: 'link',
  hit: ({ link, title, snippet, date }) => ({ url: link, title, text: snippet, dates: [date] }),
  markup: () => 'html',
};
