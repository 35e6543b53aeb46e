import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { verifyBundle } from '../../src/bundle/verify.js';
import { diff } from '../../src/index.js';
import { sectionsOf } from '../../src/protocols/composed.js';
import { renderReport } from '../../src/protocols/render.js';
import { clustersOf } from '../../src/queries/related.js';
import { user } from '../bundle/support.js';
import { codesOf, valuesOf } from '../support/model-run.js';
import { fromJsonl } from '../support/project.js';
import { httpProvider, numberedQueries, numberOf, results, serve } from '../support/server.js';
import { equalProviders } from './related.js';

/** `right` says, by provider, which queries it answers. */
async function planted(queries, right, settings = {}) {
  const server = await serve((request) => results(numberOf(request), right[request.path.slice(1)](numberOf(request))));
  const providers = Object.keys(right).map((name) => httpProvider(name, server, { usd_per_1k: 5 }));
  return user({ 'q.jsonl': queries, 'searchproof.yaml': { queries: 'q.jsonl', providers, ...settings } });
}

describe('queries with weights', () => {
  // Twenty queries make 64% of the traffic.
  const queries = numberedQueries(100, (i) => ({ weight: i < 20 ? 32 : 4.5, type: i % 2 ? 'odd' : 'even' }));
  const head = (i) => i < 70;
  const tail = (i) => i >= 16;

  it('give each provider the share of traffic that it serves, in every figure and in a withheld bundle', async () => {
    const author = await planted(queries, { head, tail });
    const report = await author.run();
    const close = (value) => expect.closeTo(value, 9);
    expect(valuesOf(report, 'head')).toMatchObject({
      'ar@10': close(0.865),
      'ar@5': close(0.865),
      'ar@10_unweighted': close(0.7),
      cost_per_success_usd: close(0.005 / 0.865),
      total_cost_usd: close(0.5),
    });
    expect(valuesOf(report, 'tail')).toMatchObject({ 'ar@10': close(0.488), 'ar@10_unweighted': close(0.84) });
    expect(report.pairs).toMatchObject([{ winner: 'head', difference: { value: close(0.377) } }]);
    expect(report.verdicts).toMatchObject([{ pick: 'head', status: 'settled' }]);
    expect(report.slices[0].providers[1].metrics['ar@10'].value).toBeCloseTo(0.488, 9);
    expect(report.policies[0].best_single).toMatchObject({ name: 'head', score: { value: close(0.865) } });
    expect(JSON.stringify(sectionsOf(report))).toMatch(/"Unweighted".*weighted by traffic/);
    expect(await renderReport(report, 'html')).toMatch(/Unweighted.*84\.0%.*weighted by traffic/s);

    const reader = user();
    const bundle = await author.export('bundle', { withhold: true });
    expect((await verifyBundle(bundle)).faults).toEqual([]);
    await reader.import(bundle);
    expect((await reader.report()).pairs).toEqual(report.pairs);
  });

  it('estimate the traffic of a log from the rows that "queries sample" draws', async () => {
    // Twenty queries make 64% of 10,000 searches. `head` serves 87% of them, and `tail` 48%.
    const log = Array.from({ length: 920 }, (_, i) => `question ${i}\n`.repeat(i < 20 ? 320 : 4)).join('');
    const right = { head: (i) => i < 20 || i % 25 < 16, tail: (i) => (i < 20 ? i < 4 : i % 45 > 0) };
    const author = await planted([], right);
    author.write('log.txt', log);
    await author.cli(['queries', 'sample', 'log.txt', '-n', '200', '-o', 'drawn.jsonl']);
    const drawn = fromJsonl(readFileSync(author.path('drawn.jsonl'), 'utf8'));
    author.write(
      'q.jsonl',
      drawn.map((row) => ({ ...row, answers: [row.query.replace('question ', 'answer')] })),
    );
    const report = await author.run();
    expect(valuesOf(report, 'head')['ar@10']).toBeCloseTo(0.87, 1);
    expect(valuesOf(report, 'tail')['ar@10']).toBeCloseTo(0.48, 1);
    expect(valuesOf(report, 'tail')['ar@10_unweighted']).toBeGreaterThan(0.8);
    expect(report.verdicts[0].pick).toBe('head');
  });

  it('make a regression of losing the head, though more queries are answered', async () => {
    const right = { ours: head };
    const author = await planted(queries, right);
    await author.run();
    right.ours = tail;
    await author.run();
    const { providers, regressions } = await diff({ config: author.path('searchproof.yaml') });
    expect(providers[0].score).toMatchObject({
      moved: 'down',
      base: expect.closeTo(0.865),
      next: expect.closeTo(0.488),
    });
    expect(regressions).toHaveLength(1);
  });

  it('keep early stopping from dropping the provider that serves the traffic', async () => {
    const author = await planted(queries, { head: (i) => i < 30, tail: (i) => i >= 20 }, { stop_when_decided: true });
    const report = await author.run();
    expect(report.verdicts[0].pick).toBe('head');
    expect(report.early_stopping.map(({ behind }) => behind)).not.toContain('tail');
  });
});

describe('related queries', () => {
  it('share a cluster, a company or nearly all their words', () => {
    const rows = [
      { query: 'Who runs Acme?', company_domain: 'acme.com' },
      { query: 'Its funding', company_domain: 'https://www.Acme.com/' },
      { query: 'Its staff', company_domain: 'acme.com', cluster: 'people' },
      { query: 'What is the capital of Gambia?', answers: ['Banjul'] },
      { query: 'capital of gambia', cluster: 'people' },
      { query: 'What is the capital city of Zambia?', answers: ['Lusaka'] },
      { query: 'What is the capital city of Gambia?', answers: ['Banjul'] },
    ];
    expect(clustersOf(rows)).toEqual([0, 0, 2, 2, 2, 5, 6]);
  });

  it('give no winner for a lead on two companies of ten, and the report counts the clusters', async () => {
    const queries = numberedQueries(100, (i) => ({ company_domain: `firm${i % 10}.example` }));
    const author = await planted(queries, { a: (i) => i % 10 < 7, b: (i) => i % 10 < 5 });
    const report = await author.run();
    expect(report.sample).toMatchObject({ queries: 100, clusters: 10, weighted: false });
    expect(report.pairs).toMatchObject([{ winner: null, p: expect.closeTo(0.5, 1) }]);
    expect(report.verdicts[0].status).toBe('open');
    expect(report.providers[0].metrics['ar@10'].low).toBeLessThan(0.4);
    expect(JSON.stringify(sectionsOf(report))).toContain('form 10 clusters');
    expect((await verifyBundle(await author.export('bundle', { withhold: true }))).faults).toEqual([]);
  });

  it('settle nothing if they are all one cluster', async () => {
    const queries = numberedQueries(40, () => ({ cluster: 'acme' }));
    const report = await (await planted(queries, { a: () => true, b: (i) => i < 10 })).run();
    expect(report.pairs).toMatchObject([{ winner: null, difference: { low: -1, high: 1 } }]);
    expect(report.verdicts).toMatchObject([{ status: 'open', at_risk: 1, next: null }]);
    expect(codesOf(report)).toContain('few_clusters');
  });

  it.each([false, true])('seldom part equal providers (early stopping: %s)', (anytime) => {
    const { winner, settled, covered } = equalProviders({ clusters: 10, uneven: true }, 300, anytime);
    expect(winner).toBeLessThanOrEqual(0.07);
    expect(settled).toBeLessThanOrEqual(0.06);
    expect(covered).toBeGreaterThanOrEqual(0.92);
  });
});
