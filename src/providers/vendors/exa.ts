import { valueAt } from '../hits.js';
import { apiKey, pastTen, post, type Vendor } from './vendor.js';

const PER_1K: Record<string, number> = {
  auto: 7,
  fast: 7,
  instant: 4,
  lite: 4,
  'deep-lite': 12,
  deep: 12,
  'deep-reasoning': 15,
};

export const exa: Vendor = {
  use: 'exa',
  title: 'Exa',
  modes: Object.keys(PER_1K),
  origin: 'https://api.exa.ai',
  keys: ['EXA_API_KEY'],
  headers: apiKey,
  terms: 'Its terms forbid copying or publishing what the service returns without written permission.',
  ratePerSecond: 10,
  mostResults: 100,
  price: {
    source: "Exa's price page, second-hand",
    date: '2026-11',
    per1k: ({ type, numResults, contents }) =>
      Number(PER_1K[String(type)]) + pastTen(numResults) + (valueAt(contents, 'summary') ? Number(numResults) : 0),
    billedAt: 'costDollars.total',
  },
  request: ({ query, count, mode, params }) =>
    // Without `contents`, a result has no text at all.
    post('/search', { query, type: mode, numResults: count, contents: params.contents ?? { highlights: true } }),
  meaning({ body: { tag } }) {
    if (tag === 'INVALID_API_KEY' || tag === 'X402_PAYMENT_REQUIRED') return 'bad_key';
    return /^NO_MORE_CREDITS$|BUDGET_EXCEEDED$/.test(String(tag)) ? 'no_credit' : undefined;
  },
  list: 'results',
  hit: ({ url, title, highlights, summary, text, publishedDate }) => ({
    url,
    title,
    text: [highlights, summary, text],
    dates: [publishedDate],
  }),
  extract: {
    request: (url) => post('/contents', { urls: [url], text: true }),
    price: {
      source: "Exa's price page, second-hand",
      per1k: ({ text, highlights, summary }) => [text, highlights, summary].filter(Boolean).length,
      billed: { at: 'costDollars.total', usdEach: 1 },
    },
    missed: ({ body }) =>
      valueAt(body, 'statuses.0.status') === 'error' && (valueAt(body, 'statuses.0.error.tag') || 'failed'),
    page: 'results.0',
    text: 'text',
  },
};
