import { valueAt } from '../hits.js';
import {
  asText,
  ended,
  listAt,
  numberAt,
  numberedIn,
  type ResearchVendor,
  sourcesIn,
  textAt,
  unfinished,
} from './vendor.js';

const FLAT: Record<string, number> = { minimal: 0.012, low: 0.025, medium: 0.1, high: 0.5, xhigh: 1 };
const CAPS: Record<string, number> = { auto: 5, ultra: 20 };

/** The Agent API. /research/v1 is retired. */
export const exa: ResearchVendor = {
  use: 'exa-research',
  title: 'Exa',
  modes: ['auto', ...Object.keys(FLAT), 'ultra'],
  origin: 'https://api.exa.ai',
  keys: ['EXA_API_KEY'],
  headers: (key) => ({ 'x-api-key': key }),
  path: '/agent/runs',
  suffixes: { poll: '', cancel: '/cancel' },
  prices: { source: 'third-party price list', date: '2026-10' },
  tariff(fields) {
    const effort = textAt(fields, 'effort');
    if (effort in FLAT) return { perJob: FLAT[effort] };
    const worst = numberAt(fields, 'budget.maxCostDollars') ?? CAPS[effort];
    return { worst, likely: worst && worst / 2 };
  },
  fields: (query, effort) => ({ query, effort }),
  state(body) {
    const status = textAt(body, 'status');
    if (status !== 'completed')
      return unfinished(textAt(body, 'id'), status, textAt(body, 'error.message') || textAt(body, 'error'));
    const text = textAt(body, 'output.text') || asText(valueAt(body, 'output.structured'));
    const citations = listAt(body, 'output.grounding').flatMap((field) => listAt(field, 'citations'));
    const draft = { text, unplaced: sourcesIn(citations), numbered: numberedIn(citations) };
    const reason = textAt(body, 'stopReason') || 'schema_satisfied';
    return ended(draft, reason === 'schema_satisfied' ? undefined : reason);
  },
  usage: (body) => ({ billedUsd: numberAt(body, 'costDollars.total') }),
};
