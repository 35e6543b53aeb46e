import { kindByWording } from '../../http/refusals.js';
import { valueAt } from '../hits.js';
import { bearer, hasOnly, post, type Vendor } from './vendor.js';

const CREDIT_PER_1K = 2.5;

export const firecrawl: Vendor = {
  use: 'firecrawl',
  title: 'Firecrawl',
  modes: ['web', 'news'],
  origin: 'https://api.firecrawl.dev',
  keys: ['FIRECRAWL_API_KEY'],
  headers: bearer,
  ratePerSecond: 5,
  longestQuery: { characters: 500 },
  mostResults: 100,
  price: {
    source: 'OpenBenchmarks; a credit costs more or less by plan',
    date: '2026-09-15',
    // Two credits for every ten results, and one for each page that is scraped.
    per1k({ limit, sources, scrapeOptions }) {
      const results = Number(limit) * [sources].flat().length;
      return CREDIT_PER_1K * (2 * Math.ceil(results / 10) + (scrapeOptions ? results : 0));
    },
    credits: { at: 'creditsUsed', usdEach: CREDIT_PER_1K / 1000 },
  },
  request: ({ query, count, mode }) => post('/v2/search', { query, limit: count, sources: [mode] }),
  list: (mode) => `data.${mode}`,
  // A source with nothing in it is left out of the reply.
  items: (list, { body }) => list ?? (hasOnly(body.data, ['web', 'news', 'images']) ? [] : undefined),
  hit: ({ url, title, description, snippet, markdown, date }) => ({
    url,
    title,
    text: [description, snippet, markdown],
    dates: [date],
  }),
  extract: {
    request: (url) => post('/v2/scrape', { url, formats: ['markdown'] }),
    price: {
      source: 'one credit a page; a credit costs more or less by plan',
      per1k: () => CREDIT_PER_1K,
      billed: { at: 'data.metadata.creditsUsed', usdEach: CREDIT_PER_1K / 1000 },
    },
    missed({ status, body, reason }) {
      // A bad key is a 401. A 403 is for a site that it will not read.
      if (status === 403 || (status === 200 && body.success === false && !kindByWording(reason, ''))) return reason;
      const site = Number(valueAt(body, 'data.metadata.statusCode'));
      return site >= 400 && `The site answered HTTP ${site}.`;
    },
    page: 'data',
    text: 'markdown',
    title: 'metadata.title',
    url: 'metadata.url',
  },
};
