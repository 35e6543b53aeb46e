import { expect, it } from 'vitest';
import { renderReport } from '../../src/protocols/render.js';
import { user } from '../bundle/support.js';
import { numberedQueries, serve } from '../support/server.js';

it("links a list price to its source, and not the user's own", async () => {
  const server = await serve(() => ({ results: [] }));
  const tavily = { use: 'tavily', api_key: 'tavily-secret', base_url: server.url };
  const providers = [tavily, { ...tavily, name: 'deal', usd_per_1k: 1 }];
  const report = await user({
    'q.jsonl': numberedQueries(1),
    'searchproof.yaml': { queries: 'q.jsonl', providers },
  }).run();
  const url = 'https://docs.tavily.com/documentation/api-credits';
  expect(report.providers.map(({ price }) => price.url)).toEqual([null, url]);
  expect(await renderReport(report, 'md')).toContain(`[The price of tavily](${url})`);
  expect(await renderReport(report, 'html')).toContain(`<a href="${url}"`);
});
