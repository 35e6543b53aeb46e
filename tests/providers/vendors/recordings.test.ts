import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { describeWithData, sharedData } from '../../support/needs.js';
import { exchange } from './support.js';

const has = (text) => expect.stringContaining(text);

/** For each file: the kind of failure and the vendor's words; or the number of hits, the first of them and the cost. */
const EXPECTED = {
  'brave/error-422-bad-key': ['bad_key', 'subscription token is invalid'],
  'brave/error-422-validation': ['refused', 'Unable to validate'],
  'brave/error-429-rate-limited': ['throttled', 'rate limit exceeded'],
  'brave/llm-context': [1, { text: has('Lincoln Park'), date: '2025-08-21' }],
  'brave/web-with-news-and-videos': [20, { url: 'https://www.python.org' }],
  'brave/web': [1, { text: has('Blu Tack is a reusable putty-like'), date: '2023-11-23T09:26:19.000Z' }],
  'exa/date-filter': [10, { date: '2025-09-05T00:00:00.000Z' }, { billedUsd: 0.005 }],
  'exa/deep-reasoning': [10, { title: has('quantum error correction') }],
  'exa/error-401-bad-key': ['bad_key', 'Invalid API key'],
  'exa/error-402-missing-key': ['bad_key', 'Payment required'],
  'exa/highlights': [3, { text: has("A Programmer's Best Friend") }, { billedUsd: 0.008 }],
  'exa/no-contents': [10, { title: 'Ruby Programming Language', text: '', date: null }],
  'exa/text': [2, { text: has('Latest Version: 4.0.1') }, { billedUsd: 0.007 }],
  'firecrawl/error-401-bad-key': ['bad_key', 'Invalid token'],
  'firecrawl/scraped': [5, { text: has('We just raised our Series A') }, { credits: 3 }],
  'firecrawl/web': [3, { text: has('$1.285 billion'), date: null }, { credits: 2, billedUsd: 0.005 }],
  'linkup/fast': [2, { title: has('Bending Spoons to Buy'), text: has('$2.25 billion') }],
  'parallel/advanced': [5, { text: has('$1.285 billion'), date: '2026-08-04' }],
  'parallel/error-401-bad-key': ['bad_key', 'Invalid API key'],
  'parallel/error-422-no-queries': ['refused', 'validation error'],
  'searxng/general': [30, { url: 'https://www.python.org/', text: has('versatile') }],
  'seltz/news': [1, { title: 'Bending Spoons agrees to acquire Airtable for $1.28 billion in cash' }],
  'serpapi/google': [expect.any(Number), { url: 'https://en.wikipedia.org/wiki/Unix', text: has('November 1971') }],
  'serper/answer-box': [10, { url: 'https://en.wikipedia.org/wiki/2022_FIFA_World_Cup_final' }],
  'serper/error-403-bad-key': ['bad_key', 'Unauthorized'],
  'serper/knowledge-graph': [8, { title: 'Apple', text: has('innovative world') }],
  'tavily/advanced-with-usage': [1, { text: has('Synthetic content') }, { credits: 2, billedUsd: 0.016 }],
  'tavily/basic': [5, { title: 'Pydantic AI: Agent Framework' }, { credits: undefined }],
  'tavily/error-401-bad-key': ['bad_key', 'invalid API key'],
  'tavily/error-422-wrong-type': ['refused', 'valid string'],
  'tavily/include-domains': [2, { url: 'https://arxiv.org/abs/2601.03329' }],
  'tinyfish/search': [3, { text: 'Synthetic snippet 66230486.', date: null }],
  'wikipedia/empty-with-suggestion': [0],
  'wikipedia/search': [2, { url: 'https://en.wikipedia.org/wiki/North_America', text: has('North America is a') }],
  'you/error-402-missing-key': ['no_credit', 'payment_required'],
  'you/error-403-bad-key': ['bad_key', 'Forbidden'],
  'you/highlights': [1, { text: has('sin necesidad de permiso'), date: '2026-11-16T14:41:23.000Z' }],
  'you/snippets': [1, { text: expect.stringMatching(/^Check polyweb.*extremely low/s) }],
};

describeWithData("the vendors' recorded replies", () => {
  it('are all listed here', () => {
    const files = readdirSync(sharedData('responses'), { recursive: true }).filter((file) => file.endsWith('.json'));
    expect(files.map((file) => file.replace('.json', '')).sort()).toEqual(Object.keys(EXPECTED).sort());
  });

  it.each(Object.entries(EXPECTED))('%s is read rightly', async (file, [outcome, first, cost = {}]) => {
    const name = file === 'brave/llm-context' ? 'brave:context' : file.split('/')[0];
    const status = Number(file.match(/error-(\d+)/)?.[1] ?? 200);
    const reading = await exchange(name, readFileSync(sharedData('responses', `${file}.json`)), { status });
    if (status !== 200) return expect(reading.failure).toMatchObject({ kind: outcome, message: has(first) });
    expect(reading).toMatchObject({ hits: { length: outcome }, dropped: 0, ...cost });
    if (first) expect(reading.hits[0]).toMatchObject(first);
    for (const { url, title, text } of reading.hits) {
      expect(url).toMatch(/^https?:\/\//);
      expect(title + text).not.toMatch(/<\/?(strong|span)\b|&(#x27|quot|amp);|\d\\\./);
    }
  });
});
