import { describe, expect, it } from 'vitest';
import { valueAt } from '../../../src/providers/hits.js';
import { exchange, ONE_HIT, QUERY, ROW, VENDORS } from './support.js';

// Every body here is hand-built from the vendors' descriptions. None is a recording.

it('has a sample reply for every vendor', () => {
  expect(Object.keys(ONE_HIT)).toEqual(expect.arrayContaining(VENDORS));
});

describe.each(Object.entries(ONE_HIT))('%s', (name, [field, sample]) => {
  const withList = (change) => {
    const body = structuredClone(sample);
    const [, parent, last] = field.match(/^(.*?)\.?(\w+)$/);
    valueAt(body, parent)[last] = change(valueAt(body, field));
    return body;
  };

  it('keeps a good hit beside malformed ones', async () => {
    const { hits, dropped } = await exchange(
      name,
      withList((list) => [null, {}, ...list, 7]),
    );
    expect(hits).toEqual([
      {
        url: expect.stringMatching(/^https:/),
        title: 'A title',
        text: expect.stringContaining('Some text'),
        date: null,
      },
    ]);
    expect(dropped).toBe(3);
  });

  it('tells nothing found from a reply of another shape, which names the field', async () => {
    expect(
      (
        await exchange(
          name,
          withList(() => []),
        )
      ).outcome,
    ).toBe('empty');
    for (const body of [{ other: [] }, [], 'null', withList(() => 'text'), withList(() => [{}])]) {
      const { failure } = await exchange(name, body);
      expect(failure).toMatchObject({ kind: 'unreadable', message: expect.stringContaining(`"${field}"`) });
    }
  });

  it("reads a gateway's page and an error inside a 200 as failures", async () => {
    const page = ['<h1>Bad gateway</h1>', { headers: { 'content-type': 'text/html' } }];
    expect((await exchange(name, page[0], { ...page[1], status: 502 })).outcome).toBe('unavailable');
    expect((await exchange(name, page[0], { ...page[1], status: 404 })).outcome).toBe('refused');
    expect((await exchange(name, ...page)).outcome).toBe('unreadable');
    expect((await exchange(name, { error: 'Invalid API key' })).outcome).toBe('bad_key');
  });
});

describe('a status that misleads', () => {
  const code = (value, message = 'Sorry') => ({ error: { code: value, message } });
  const month = (left) => ({ 'x-ratelimit-limit': '1, 2000', 'x-ratelimit-remaining': `0, ${left}` });
  it.each([
    ['tavily', 432, { detail: { error: 'Plan limit' } }, 'no_credit'],
    ['tavily', 433, { detail: { error: 'Limit' } }, 'no_credit'],
    ['tavily', 400, { detail: { error: 'Query is too long.' } }, 'refused'],
    ['tavily', 200, { results: [], error: 'Something broke' }, 'unavailable'],
    ['exa', 403, { error: 'Over budget', tag: 'API_KEY_BUDGET_EXCEEDED' }, 'no_credit'],
    ['brave', 402, code('USAGE_LIMIT_EXCEEDED'), 'no_credit'],
    ['brave', 400, code('OPTION_NOT_IN_PLAN'), 'bad_key'],
    ['brave', 429, code('RATE_LIMITED'), 'no_credit', month(0)],
    ['brave', 429, code('RATE_LIMITED'), 'throttled', month(5)],
    ['brave', 429, code('RATE_LIMITED'), 'throttled', { ...month(0), 'x-ratelimit-limit': '50, 0' }],
    ['brave', 200, { type: 'search', query: {} }, 'empty'],
    ['perplexity', 401, { error: { type: 'insufficient_quota', message: 'Sorry' } }, 'no_credit'],
    ['perplexity', 401, { error: { type: 'invalid_api_key', message: 'Sorry' } }, 'bad_key'],
    ['serper', 400, { message: 'Not enough credits' }, 'no_credit'],
    ['serper', 400, { message: 'Query pattern not allowed for free accounts' }, 'refused'],
    ['serpapi', 429, { error: 'Your account has run out of searches.' }, 'no_credit'],
    ['serpapi', 429, { error: 'Your account has exceeded the hourly throughput limit.' }, 'throttled'],
    ['serpapi', 200, { search_metadata: { status: 'Success' }, error: 'No results for this query.' }, 'empty'],
    ['serpapi', 200, { search_metadata: { status: 'Error' }, error: 'Try later.' }, 'unavailable'],
    ['serpapi', 200, { search_metadata: { status: 'Success' }, organic_results: [], error: 'None.' }, 'empty'],
    ['serpapi', 200, { error: "Google hasn't returned any results for this query." }, 'empty'],
    ['brave:context', 200, { grounding: { map: [] }, sources: {} }, 'empty'],
    ['linkup', 429, code('INSUFFICIENT_FUNDS_CREDITS'), 'no_credit'],
    ['linkup', 429, code('EXCEED_BUDGET_LIMIT'), 'no_credit'],
    ['linkup', 429, code('TOO_MANY_REQUESTS'), 'throttled'],
    ['linkup', 400, code('SEARCH_QUERY_NO_RESULT'), 'empty'],
    ['firecrawl', 200, { success: false, error: 'Something broke' }, 'unavailable'],
    ['firecrawl', 200, { success: false, error: 'Insufficient credits' }, 'no_credit'],
    ['firecrawl', 200, { success: true, data: {} }, 'empty'],
    ['firecrawl', 200, { success: true, data: [] }, 'unreadable'],
    ['you', 429, { error: 'spend_cap_exceeded' }, 'no_credit'],
    ['you', 200, { results: {} }, 'empty'],
    ['you', 200, { results: { news: [{ url: 'https://a.example' }] } }, 'answered'],
    ['valyu', 206, { ...ONE_HIT.valyu[1], error: 'One source failed' }, 'answered'],
    ['valyu', 200, { success: true, results: [], error: 'Nothing above the threshold' }, 'empty'],
    ['valyu', 200, { success: false, results: [], error: 'Something broke' }, 'unavailable'],
    ['jina', 422, { status: 42206, message: 'No search results available for query x' }, 'empty'],
    ['jina', 402, { status: 40203, message: 'Sorry' }, 'no_credit'],
    ['jina', 402, { status: 40202, message: 'Not in this plan' }, 'refused'],
    ['rapidapi-google', 429, { message: 'You have exceeded the MONTHLY quota for Requests' }, 'no_credit'],
    ['searxng', 403, 'Forbidden', 'bad_key'],
    ['searxng', 200, { results: [], unresponsive_engines: [['bing', 'timeout']] }, 'unavailable'],
    ['wikipedia', 200, code('cirrussearch-query-too-long'), 'refused'],
    ['wikipedia', 200, code('ratelimited'), 'throttled'],
    ['autobound', 404, { error: 'Not found' }, 'empty'],
    ['datahyena', 404, { error: 'Not found' }, 'empty'],
  ])('%s, %i, %j is %s', async (name, status, body, outcome, headers = undefined) => {
    expect((await exchange(name, body, { status, headers })).outcome).toBe(outcome);
  });

  it('is not misread from a query that the error quotes', async () => {
    const row = { ...ROW, query: 'why am I out of credits' };
    const { outcome } = await exchange('tavily', { error: `Cannot parse: ${row.query}` }, { status: 400, row });
    expect(outcome).toBe('refused');
  });
});

it("counts Jina's tokens as credits", async () => {
  const { credits, billedUsd } = await exchange('jina', { ...ONE_HIT.jina[1], meta: { usage: { tokens: 40_000 } } });
  expect([credits, billedUsd]).toEqual([40_000, expect.closeTo(0.002, 9)]);
});

describe('a throttled reply', () => {
  const waitOf = async (headers) => (await exchange('brave', {}, { status: 429, headers })).failure.waitMs;
  it('waits as its headers say', async () => {
    expect(await waitOf({ 'x-ratelimit-reset': '1, 1204325' })).toBe(1000);
    expect(await waitOf({ 'x-ratelimit-reset': '1', 'retry-after': '7' })).toBe(7000);
    expect(await waitOf({})).toBeUndefined();
    const { failure, attempt } = await exchange(
      'exa',
      {},
      { status: 429, headers: { 'x-ratelimit-reset': '4000000000' } },
    );
    expect(attempt.startedAt + failure.waitMs).toBe(4e12);
  });
});

describe('events', () => {
  it('become hits that hold their facts, also without an article', async () => {
    const funding = { id: 'e1', company: { name: 'Acme' }, amountUsd: 12_500_000, announcedAt: '2026-03-04' };
    const { hits } = await exchange('datahyena', { data: { events: [{ funding }] } });
    expect(hits).toMatchObject([{ id: 'e1', url: '', date: '2026-03-04' }]);
    expect(hits[0].text).toContain('company name: Acme\namount usd: $12.5 million ($12,500,000)');
  });

  it.each([
    ['autobound', 'receives_financing'],
    ['datahyena', 'funding'],
    ['predictleads', 'receives_financing'],
  ])('are asked of %s by domain and kind, never by the question', async (name, kind) => {
    const row = { ...ROW, company_domain: 'https://www.acme.example/about', pattern: 'financing_lead' };
    const { url, body = '' } = (await exchange(name, {}, { row })).attempt.request;
    expect(url + body).toMatch(/[/="]acme\.example[/&"]/);
    expect(url + body).toContain(kind);
    expect(decodeURIComponent(url) + body).not.toContain(QUERY.slice(0, 10));
  });
});
