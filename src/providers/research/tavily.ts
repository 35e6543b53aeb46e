import { bearer } from '../vendors/vendor.js';
import { asText, listAt, numberAt, numberedIn, type ResearchVendor, sourcesIn, textAt, unfinished } from './vendor.js';

const USD_PER_CREDIT = 0.008;

export const tavily: ResearchVendor = {
  use: 'tavily-research',
  title: 'Tavily',
  modes: ['auto', 'mini', 'pro'],
  origin: 'https://api.tavily.com',
  keys: ['TAVILY_API_KEY'],
  headers: bearer,
  path: '/research',
  suffixes: { poll: '?include_usage=true' },
  prices: { source: "Tavily's documentation", date: '2026-09-29' },
  tariff({ model }) {
    const most = (model === 'mini' ? 110 : 250) * USD_PER_CREDIT;
    return { perCredit: USD_PER_CREDIT, likely: most / 2, worst: most };
  },
  fields: (input, model) => ({ input, model, citation_format: 'numbered' }),
  state(body) {
    const [id, status] = [textAt(body, 'request_id'), textAt(body, 'status')];
    if (status !== 'completed') return unfinished(id, status, textAt(body, 'error') || textAt(body, 'detail.error'));
    if (body.content === undefined && id) return { status: 'working', id, unknown: 'completed, with no content' };
    const sources = listAt(body, 'sources');
    // The report's own list of references goes first, where it has one.
    const numbered = numberedIn(sources);
    return { status: 'done', draft: { text: asText(body.content), numbered, unplaced: sourcesIn(sources) } };
  },
  usage: (body) => ({ credits: numberAt(body, 'usage.credits') }),
  meaning: (status) => (status === 432 || status === 433 ? 'no_credit' : undefined),
};
