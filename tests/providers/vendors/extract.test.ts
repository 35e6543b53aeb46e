import { Firecrawl } from '@mendable/firecrawl-js';
import { tavily } from '@tavily/core';
import { You } from '@youdotcom-oss/sdk';
import { Exa } from 'exa-js';
import { LinkupClient } from 'linkup-sdk';
import Parallel from 'parallel-web';
import { Valyu } from 'valyu-js';
import { beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { HttpClient } from '../../../src/http/client.js';
import { send, serve } from '../../support/server.js';
import { exchange, KEY, providerOf } from './support.js';

// Every reply here is hand-built from the vendors' SDKs and descriptions. None is a recording.

const [url, title, text, apiKey] = ['https://news.example/a?b=c%20d&e=f', 'A title', 'Some text', KEY];

async function extract(name, body, { status = 200, ...spec } = {}) {
  const server = await serve((_, response) => send(response, status, body));
  const { fetch } = providerOf(name, { ...spec, base_url: server.url });
  const http = new HttpClient();
  onTestFinished(() => http.close());
  const attempt = await fetch.send(url, { http, timeoutMs: 60_000, signal: new AbortController().signal });
  return { ...fetch.read(attempt.reply, url, attempt), request: server.requests[0] };
}

const PAGES = {
  tavily: { results: [{ url, title, raw_content: text }], failed_results: [], usage: { credits: 0 } },
  exa: { results: [{ url, title, text }], statuses: [{ id: url, status: 'success' }], costDollars: { total: 0.001 } },
  parallel: { results: [{ url, title, excerpts: [], full_content: text }], errors: [] },
  firecrawl: { success: true, data: { markdown: text, metadata: { title, url, statusCode: 200, creditsUsed: 2 } } },
  linkup: { markdown: text },
  you: [{ url, title, markdown: text }],
  jina: { data: { url, title, content: text, usage: { tokens: 4000 } } },
  valyu: { success: true, results: [{ url, title, status: 'success', content: text }], total_cost_dollars: 0.003 },
  keenable: { url, title, content: text },
  octen: { code: 0, data: { results: [{ url, title, status: 'success', full_content: text }] } },
};
const BILLED = { exa: 0.001, firecrawl: 0.005, jina: 0.0002, valyu: 0.003 };

/** The same request through each vendor's SDK, and the fields that the SDK adds of its own accord. */
const SDKS = {
  tavily: [(apiBaseURL) => tavily({ apiKey, apiBaseURL }).extract([url])],
  exa: [(base) => new Exa(KEY, base).getContents([url], { text: true })],
  parallel: [
    (baseURL) => new Parallel({ apiKey, baseURL }).extract({ urls: [url], advanced_settings: { full_content: true } }),
  ],
  firecrawl: [(apiUrl) => new Firecrawl({ apiKey, apiUrl }).scrape(url, { formats: ['markdown'] }), ['origin']],
  linkup: [(base) => new LinkupClient({ apiKey, baseUrl: `${base}/v1` }).fetch({ url })],
  // This SDK still sends `format`, which the API has replaced with `formats`.
  you: [(serverURL) => new You({ apiKeyAuth: KEY }).contents({ urls: [url] }, { serverURL }), ['format', 'formats']],
  valyu: [(base) => new Valyu(KEY, `${base}/v1`).contents([url])],
};

describe("a request for a page, beside that of the vendor's SDK", () => {
  beforeEach(() => {
    for (const name of ['no_proxy', 'NO_PROXY']) vi.stubEnv(name, '*');
    return () => vi.unstubAllEnvs();
  });

  it.each(Object.entries(SDKS))('is the same for %s', async (name, [viaSdk, added = []]) => {
    const server = await serve(() => (name === 'you' ? [] : PAGES[name]));
    await viaSdk(server.url);
    const essence = ({ method, path, headers, json }) => [
      [method, path, headers.authorization, headers['x-api-key']],
      Object.fromEntries(Object.entries(json).filter(([field]) => !added.includes(field))),
    ];
    expect(essence((await extract(name, {})).request)).toEqual(essence(server.requests[0]));
  });

  it('names the page in the address for Jina and Keenable', async () => {
    const [jina, keenable] = [(await extract('jina', {})).request, (await extract('keenable', {})).request];
    expect([jina.method, jina.path, jina.params.get('b')]).toEqual(['GET', '/https://news.example/a', 'c d']);
    expect([keenable.method, keenable.path, keenable.params.get('url')]).toEqual(['GET', '/v1/fetch', url]);
  });

  it("takes its own params and their price, and never the search's", async () => {
    const spec = { params: { topic: 'news' }, fetch: { params: { extract_depth: 'advanced' } } };
    expect((await extract('tavily', {}, spec)).request.json).toEqual({ urls: [url], extract_depth: 'advanced' });
    expect([providerOf('tavily'), providerOf('tavily', spec)].map(({ fetch }) => fetch.price.usdPer1k)).toEqual([
      1.6, 3.2,
    ]);
  });
});

describe.each(Object.entries(PAGES))("%s's reply with a page", (name, page) => {
  it('gives its text, and its cost where that is stated', async () => {
    const billedUsd = BILLED[name] && expect.closeTo(BILLED[name], 9);
    expect(await extract(name, page)).toMatchObject({
      ok: true,
      text,
      title: name === 'linkup' ? '' : title,
      billedUsd,
    });
  });

  it("is told from a bad key, a gateway's page and another shape", async () => {
    const kindOf = async (...reply) => (await extract(name, ...reply)).failure?.kind;
    expect(await kindOf({ error: 'No' }, { status: 401 })).toBe('bad_key');
    expect(await kindOf('<h1>Bad gateway</h1>', { status: 502 })).toBe('unavailable');
    expect(await kindOf({ other: 1 })).toBe('unreadable');
  });
});

it.each([
  ['tavily', 200, { results: [], failed_results: [{ url, error: 'Gone' }] }, 0],
  ['exa', 200, { results: [], statuses: [{ id: url, status: 'error', error: { tag: 'CRAWL_NOT_FOUND' } }] }, undefined],
  ['parallel', 200, { results: [], errors: [{ url, error_type: 'http_error', http_status_code: 404 }] }, undefined],
  [
    'firecrawl',
    200,
    { success: true, data: { markdown: 'Not found', metadata: { statusCode: 404, creditsUsed: 1 } } },
    0.0025,
  ],
  ['firecrawl', 403, { success: false, error: 'This site is not supported.' }, undefined],
  ['linkup', 400, { error: { code: 'FETCH_URL_IS_FILE', message: 'A file' } }, 0],
  ['jina', 200, { data: { content: 'Not found', warning: 'Target URL returned error 404: Not Found' } }, undefined],
  ['valyu', 200, { success: true, urls_failed: 1, results: [{ url, status: 'failed', error: 'Gone' }] }, 0],
  ['octen', 200, { code: 0, data: { results: [{ url, status: 'failed', error_message: 'Gone' }] } }, undefined],
])(
  "%s's %i for a page that it could not get is no page, and no fault of the key",
  async (name, status, body, billedUsd) => {
    expect(await extract(name, body, { status })).toMatchObject({ ok: true, missed: expect.any(String), billedUsd });
  },
);

it.each([
  [403, { code: 403, msg: 'Balance' }, 'no_credit'],
  [401, { code: 401, msg: 'Key' }, 'bad_key'],
  [200, { code: 500, msg: 'Broke', data: { results: [] } }, 'unavailable'],
])("Octen's %i with %j is %s", async (status, body, outcome) => {
  expect((await exchange('octen', body, { status })).outcome).toBe(outcome);
});
