import { Firecrawl } from '@mendable/firecrawl-js';
import Perplexity from '@perplexity-ai/perplexity_ai';
import { tavily } from '@tavily/core';
import { You } from '@youdotcom-oss/sdk';
import { Exa } from 'exa-js';
import { LinkupClient } from 'linkup-sdk';
import Parallel from 'parallel-web';
import { Valyu } from 'valyu-js';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { VENDOR_KINDS } from '../../../src/providers/vendors/kinds.js';
import { serve } from '../../support/server.js';
import { exchange, KEY, providerOf, QUERY } from './support.js';

const apiKey = KEY;
const fieldsOf = ({ json, params }) => json ?? Object.fromEntries(params);

/** The same search through each vendor's SDK, and the fields that the SDK adds of its own accord. */
const SDKS = {
  'parallel:turbo': [
    (baseURL) =>
      new Parallel({ apiKey, baseURL }).search({
        objective: QUERY,
        search_queries: [QUERY],
        mode: 'turbo',
        advanced_settings: { max_results: 7 },
      }),
  ],
  'tavily:advanced': [
    (apiBaseURL) =>
      tavily({ apiKey, apiBaseURL }).search(QUERY, { searchDepth: 'advanced', maxResults: 7, includeUsage: true }),
  ],
  'exa:deep': [
    (url) => new Exa(KEY, url).search(QUERY, { type: 'deep', numResults: 7, contents: { highlights: true } }),
  ],
  perplexity: [
    (baseURL) =>
      new Perplexity({ apiKey, baseURL }).search.create({ query: QUERY, max_results: 7, search_type: 'web' }),
  ],
  'linkup:deep': [
    (url) =>
      new LinkupClient({ apiKey, baseUrl: `${url}/v1` }).search({
        query: QUERY,
        depth: 'deep',
        outputType: 'searchResults',
        maxResults: 7,
      }),
  ],
  'firecrawl:news': [
    (apiUrl) => new Firecrawl({ apiKey, apiUrl }).search(QUERY, { limit: 7, sources: ['news'] }),
    ['origin'],
  ],
  you: [(serverURL) => new You({ apiKeyAuth: KEY }).search({ query: QUERY, count: 7 }, { serverURL }), ['language']],
  valyu: [(url) => new Valyu(KEY, `${url}/v1`).search(QUERY, { searchType: 'web', maxNumResults: 7 })],
};

describe("a request, beside that of the vendor's SDK", () => {
  beforeEach(() => {
    for (const name of ['no_proxy', 'NO_PROXY']) vi.stubEnv(name, '*');
    return () => vi.unstubAllEnvs();
  });

  it.each(Object.entries(SDKS))('is the same for %s', async (name, [viaSdk, added = []]) => {
    const server = await serve(() =>
      name === 'you' ? { results: null, metadata: null } : { success: true, data: {}, images: [], results: [] },
    );
    await viaSdk(server.url);
    const [theirs] = server.requests;
    const { request: ours } = await exchange(name, {}, { results: 7 });
    const essence = ({ method, path, headers }) => [method, path, headers.authorization, headers['x-api-key']];
    expect(essence(ours)).toEqual(essence(theirs));
    expect(essence(ours).join()).toContain(KEY);
    const own = Object.entries(fieldsOf(theirs)).filter(([field]) => !added.includes(field));
    expect(fieldsOf(ours)).toEqual(Object.fromEntries(own));
  });
});

describe('a request', () => {
  const rows = VENDOR_KINDS.filter(({ facts }) => !facts.byCompany).map(({ use, modes }) => [
    use,
    modes.length > 0 ? modes.map((mode) => `${use}:${mode}`) : [use],
  ]);
  it.each(rows)('to %s has the whole query, the count and the mode, and no criteria', async (use, names) => {
    const sent = new Set();
    for (const name of names) {
      const { request } = await exchange(name, {}, { results: 7 });
      const fields = JSON.stringify(fieldsOf(request));
      expect(fields).toContain(JSON.stringify(QUERY));
      expect(fields).not.toContain('gold-answer');
      if (use !== 'tinyfish' && use !== 'searxng') expect(fields).toMatch(/:"?7\b/);
      sent.add(request.path + fields);
    }
    expect(sent.size).toBe(names.length);
  });

  it('takes params over its own fields, at any depth', async () => {
    const params = { advanced_settings: { location: 'de' } };
    const { request } = await exchange('parallel', {}, { params });
    expect(request.json.advanced_settings).toEqual({ max_results: 10, location: 'de' });
  });

  it("asks for no more than the vendor's most, and the report says so", async () => {
    expect((await exchange('brave', {}, { results: 30 })).request.params.get('count')).toBe('20');
    expect(providerOf('brave', {}, 30).caveats.join()).toContain('at most 20');
    expect(providerOf('brave:news', {}, 30).caveats).toEqual([]);
  });
});

describe('a list price', () => {
  it.each([
    ['parallel', {}, 10, 5],
    ['parallel:turbo', {}, 15, 6],
    ['parallel:turbo', { mode: 'advanced' }, 10, 5],
    ['tavily', { search_depth: 'advanced' }, 10, 16],
    ['exa', { type: 'deep-reasoning' }, 10, 15],
    ['exa', { contents: { summary: true } }, 20, 37],
    ['exa', { type: 'brand-new' }, 10, undefined],
    ['linkup:deep', {}, 10, 50],
    ['firecrawl', {}, 11, 10],
    ['valyu', {}, 4, 6],
    ['valyu:all', {}, 10, undefined],
    ['autobound', {}, 10, undefined],
  ])('of %s with %j and %i results is %s', (name, params, results, usdPer1k) => {
    expect(providerOf(name, { params }, results).price?.usdPer1k).toBe(usdPer1k);
  });

  it("of the user's own is not undone by credits at the list price", async () => {
    const reply = { results: [], usage: { credits: 1 } };
    expect(await exchange('tavily', reply, { usd_per_1k: 5 })).toMatchObject({ credits: 1, billedUsd: undefined });
  });
});
