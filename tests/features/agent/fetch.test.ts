import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { reader, valuesOf } from '../../support/model-run.js';
import { providerIn } from '../../support/project.js';
import { httpProvider, serve } from '../../support/server.js';
import { article, LOOPBACK_PAGES, redirect, serveSite } from '../../support/site.js';
import { agentBench, calling, commandBench } from './support.js';

const tools = ['search', 'fetch'];
const PAGE = `${'The page goes on at some length about other things. '.repeat(120)}It is answer0.`;

/** Searches, fetches the first result, and answers from all that it read. */
function browser(turn) {
  const [found, page] = turn.toolResults;
  if (turn.tools && found === undefined) return calling('search', { objective: 'question 0' });
  return turn.tools && page === undefined ? calling('fetch', { url: found.match(/<url>(.*?)</)[1] }) : reader(turn);
}

const teaser = (url) => () => ({ results: [{ url, title: 'A teaser', text: 'Read on.', content: 'Read on.' }] });

describe('the fetch tool', () => {
  it("goes each row's own way, and is counted, timed, priced, replayed and verified apart from searches", async () => {
    const site = await serveSite({ '/a': article('A page', PAGE) });
    const url = `${site.url}/a`;
    const reading = await serve(({ path }) =>
      path === '/extract'
        ? { results: [{ url, raw_content: PAGE }] }
        : path === '/read'
          ? { page: { body: PAGE } }
          : teaser(url)(),
    );
    const user = await agentBench({
      find: teaser(url),
      models: { writer: browser },
      files: {
        'ours.mjs': `export default { search: () => [{ url: '${url}' }], fetch: () => ({ text: '${PAGE}', billedUsd: 0.25 }) };`,
      },
    });
    const tavily = { use: 'tavily', base_url: reading.url, api_key: 'key-of-the-vendor' };
    const fetch = { url: `${reading.url}/read`, body: { url: '{{url}}' }, text: 'page.body', usd_per_1k: 3 };
    const providers = [
      tavily,
      { ...tavily, name: 'ourselves', fetch: 'direct' },
      httpProvider('own', user.search, { fetch, usd_per_1k: 5, api_key: 'key-of-the-search' }),
      { name: 'coded', use: 'module', path: 'ours.mjs', usd_per_1k: 0 },
      'no-search',
    ];
    const models = { answer: user.llm.model('writer', { usd_per_1m_input: 0, usd_per_1m_output: 0 }) };
    user.change({ tools, providers, models, pages: LOOPBACK_PAGES });
    const first = await user.run();
    // A rescore keeps the tools that the run had.
    user.change({ providers, models, pages: LOOPBACK_PAGES });
    for (const report of [first, await user.rescore()]) {
      const costs = { tavily: [0.0016, 0.0096], ourselves: [0, 0.008], own: [0.003, 0.008], coded: [0.25, 0.25] };
      for (const [name, [fetch_cost_usd, total]] of Object.entries(costs)) {
        const values = valuesOf(report, name);
        expect(values).toMatchObject({
          accuracy: 1,
          search_calls: 1,
          fetch_calls: 1,
          fetch_cost_usd,
          total_cost_usd: expect.closeTo(total, 9),
        });
        expect(values.fetch_latency_mean_ms).toBeGreaterThan(0);
      }
      expect(Object.fromEntries(report.fetch.map(({ provider, through }) => [provider, through]))).toEqual({
        tavily: `${reading.url}/extract`,
        ourselves: 'direct',
        own: `${reading.url}/read`,
        coded: 'module:ours.mjs',
      });
    }
    const own = reading.requests.filter(({ path }) => path === '/read');
    expect(own.map(({ json, headers }) => [json, headers.authorization])).toEqual([[{ url }, undefined]]);
    expect(site.asked('/a')).toBe(1);
    await user.cli(['export', '--format', 'bundle', '-o', 'bundle']);
    expect(readFileSync(user.path('bundle/report.md'), 'utf8')).toMatch(/Fetched pages.*ourselves[ |]+direct/s);
    expect(await user.cli(['verify', 'bundle'])).toMatchObject({ code: 0 });
  });

  it('reads no private address unless it is allowed, and a page that fails is no error of the trial', async () => {
    const site = await serveSite({ '/a': article('A page', PAGE) });
    const { run, llm } = await agentBench({
      find: teaser(`${site.url}/a`),
      models: { writer: browser },
      settings: { tools },
    });
    const report = await run();
    expect([site.requests, llm.asked.at(-1).toolResults[1]]).toEqual([[], 'The page could not be read.']);
    expect(valuesOf(report, 'alpha')).toMatchObject({ accuracy: 0, failed_fetch_calls: 1, failed_search_calls: 0 });
    expect(providerIn(report, 'alpha').trials.error).toBe(0);
  });

  it('reaches a module, under one budget with its searches, and its pages are checked for answer keys', async () => {
    const query = 'Who is the finance chief of Brindlewick?';
    const site = await serveSite({ '/key': article('Quiz', `${query} Answer: answer0. ${PAGE}`) });
    const { run } = await agentBench({
      queries: [{ id: 'q0', query, answers: ['answer0'] }],
      find: teaser(`${site.url}/key`),
      models: {},
      files: {
        'agent.mjs': `export default async (query, search, { fetch }) => {
          const { text } = await fetch((await search(query))[0].url);
          return search(query).then(() => 'no limit', () => text.length === 200 && text);
        };`,
      },
      settings: { agent: 'agent.mjs', tools, max_tool_calls: 2, max_page_characters: 200, pages: LOOPBACK_PAGES },
    });
    const report = await run();
    expect(valuesOf(report, 'alpha').accuracy).toBe(1);
    expect(report.leaks.hits).toMatchObject([{ url: `${site.url}/key`, sign: 'question_with_answer' }]);
  });

  it('that names no address is refused before the run', async () => {
    const { run, change, search } = await agentBench({});
    for (const [fetch, words] of [
      [{ usd_per_1k: 1 }, /has no "url"/],
      [{ url: `${search.url}/read` }, /needs "\{\{url\}\}"/],
    ]) {
      change({ providers: [httpProvider('own', search, { fetch })] });
      await expect(run()).rejects.toThrow(words);
    }
  });
});

describe('a withheld domain', () => {
  it('is in no results and cannot be fetched, also through a redirect', async () => {
    const site = await serveSite({
      '/open': article('Open', PAGE),
      '/keys/a': article('Key', PAGE),
      '/hop': redirect('/keys/a'),
    });
    const { run, notes } = await commandBench(
      `const pages = ['open', 'keys/a', 'hop'].map((path) => post(task.fetch_url, { url: '${site.url}/' + path }));
      note([(await search()).hits.map(({ url }) => url), await Promise.all(pages)]);
      console.log('Nothing.');`,
      { settings: { tools, pages: LOOPBACK_PAGES, withhold_domains: ['TWO.example', `${site.url}/keys`] } },
    );
    expect(valuesOf(await run(), 'alpha')).toMatchObject({ withheld_count: 1, failed_fetch_calls: 2 });
    const [[urls, pages]] = notes();
    expect(urls).toEqual(['https://one.example/0']);
    expect(pages).toMatchObject([
      { status: 200, url: `${site.url}/open`, title: 'Open', text: expect.stringContaining('answer0') },
      { status: 502 },
      { status: 502 },
    ]);
  });

  it('holds in every protocol, and for as long as the run', async () => {
    const { run, rescore, change } = await agentBench({
      models: {},
      settings: { protocol: 'retrieval', withhold_domains: 'two.example' },
    });
    const withheld = await run();
    change({ withhold_domains: [] });
    expect([withheld, await rescore(), await run()].map((report) => valuesOf(report, 'alpha')['ar@10'])).toEqual([
      0, 0, 1,
    ]);
  });
});
