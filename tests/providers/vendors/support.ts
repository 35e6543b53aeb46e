import { onTestFinished } from 'vitest';
import { faultFailure } from '../../../src/http/classify.js';
import { HttpClient } from '../../../src/http/client.js';
import { PROVIDER_KINDS } from '../../../src/providers/kinds.js';
import { VENDOR_KINDS } from '../../../src/providers/vendors/kinds.js';
import { send, serve } from '../../support/server.js';

export const KEY = 'test-key-0123456789';
export const QUERY = 'Who bought Café "Müller" & Sons?';
export const ROW = { id: 'q', query: QUERY, answers: ['gold-answer'], company_domain: 'acme.example' };
export const VENDORS = VENDOR_KINDS.map(({ use }) => use);

/** A provider from `vendor:mode`. Making one sends nothing. */
export function providerOf(name, spec = {}, results = 10) {
  const [use, mode] = name.split(':');
  const kind = PROVIDER_KINDS.find((known) => known.use === use);
  const full = { name, use, mode: mode ?? kind.modes[0], api_key: KEY, api_token: `token-${KEY}`, ...spec };
  return kind.create(full, { folder: '.', env: {}, protocol: undefined, results });
}

/** One search through the real HTTP client, against a loopback server that gives this reply. */
export async function exchange(name, body, { status = 200, headers, results = 10, row = ROW, ...spec } = {}) {
  const server = await serve((_, response) => send(response, status, body, headers));
  const { search } = providerOf(name, { ...spec, base_url: server.url }, results);
  const http = new HttpClient();
  onTestFinished(() => http.close());
  const asked = { text: row.query, results, row };
  const attempt = await search.send(asked, { http, timeoutMs: 60_000, signal: new AbortController().signal });
  const reading = attempt.reply ? search.read(attempt.reply, asked, attempt) : { failure: faultFailure(attempt.fault) };
  const outcome = reading.failure?.kind ?? (reading.hits.length > 0 ? 'answered' : 'empty');
  return { ...reading, outcome, attempt, request: server.requests[0] };
}

const [url, title, text] = ['https://news.example/a', 'A title', 'Some text'];
const plain = (list, item) => ({ [list]: [{ url, title, ...item }] });

/** A hand-built reply with one good result, and where its list is. */
export const ONE_HIT = {
  parallel: ['results', plain('results', { excerpts: [text] })],
  tavily: ['results', plain('results', { content: text })],
  exa: ['results', plain('results', { highlights: [text] })],
  brave: ['web.results', { type: 'search', web: plain('results', { description: text }) }],
  'brave:news': ['results', plain('results', { description: text })],
  'brave:context': ['grounding.generic', { grounding: plain('generic', { snippets: [text] }) }],
  perplexity: ['results', plain('results', { snippet: text })],
  serper: ['organic', { organic: [{ link: url, title, snippet: text }] }],
  'serper:news': ['news', { news: [{ link: url, title, snippet: text }] }],
  serpapi: ['organic_results', { organic_results: [{ link: url, title, snippet: text }] }],
  linkup: ['results', { results: [{ url, name: title, content: text }] }],
  firecrawl: ['data.web', { success: true, data: plain('web', { description: text }) }],
  'firecrawl:news': ['data.news', { success: true, data: plain('news', { snippet: text }) }],
  you: ['results.web', { results: plain('web', { snippets: [text] }) }],
  valyu: ['results', { success: true, ...plain('results', { content: text }) }],
  jina: ['data', plain('data', { description: text })],
  tinyfish: ['results', plain('results', { snippet: text })],
  nimble: ['results', plain('results', { description: text })],
  keenable: ['results', plain('results', { snippet: text })],
  octen: ['data.results', { code: 0, data: plain('results', { highlight: text }) }],
  'rapidapi-google': ['results', plain('results', { description: text })],
  searxng: ['results', plain('results', { content: text })],
  wikipedia: ['query.search', { query: { search: [{ title, snippet: text }] } }],
  seltz: ['documents', { documents: [{ url, content: `# ${title}\n\n${text}` }] }],
  autobound: ['signals', { signals: [{ data: { url, title, summary: text } }] }],
  datahyena: ['data.events', { data: { events: [{ title, round: text, sources: [{ url }] }] } }],
  predictleads: [
    'data',
    {
      data: [{ attributes: { summary: text }, relationships: { most_relevant_source: { data: { id: '7' } } } }],
      included: [{ id: '7', attributes: { url, title } }],
    },
  ],
};

/** A reply of Exa's shape that answers `question N`. */
export function exaReply({ json }, usd) {
  const results = [{ url, title, highlights: [`It is answer${json.query.match(/\d+/)}.`] }];
  return { results, ...(usd !== undefined && { costDollars: { total: usd } }) };
}
