import { describe, expect, it } from 'vitest';
import { rescore } from '../../src/index.js';
import { numberOf, results } from '../support/server.js';
import { KEY, scene, typedQueries } from '../web/scene.js';
import { served } from './support.js';

describe('the explorer', () => {
  it('finds as many trials behind each figure as the report counts, in a store made after it started', async () => {
    const folder = await scene({ settings: { grade_results: true } });
    const { latest, ask } = await served(folder);
    expect((await ask('/api/runs')).json.runs).toEqual([]);
    const report = await folder.run();
    expect((await latest('report')).report).toEqual(JSON.parse(JSON.stringify(report)));
    const found = async (filter) => (await latest(`queries?${filter}`)).trials;
    const [{ a, b, a_only, b_only }] = report.pairs;
    expect([
      await found(`better=${a}&worse=${b}&provider=${a}`),
      await found(`better=${b}&worse=${a}&provider=${a}`),
    ]).toEqual([a_only, b_only]);
    for (const { name, trials, metrics } of report.providers) {
      expect(await found(`provider=${name}&state=error`)).toBe(trials.error);
      expect(await found(`provider=${name}&outcome=right`)).toBe(Math.round(metrics['hit@10'].value * 60));
    }
    for (const { name, misses, provider_faults, causes } of report.misses) {
      expect(await found(`provider=${name}&outcome=missed`)).toBe(misses);
      expect(await found(`provider=${name}&cause=provider`)).toBe(provider_faults);
      expect(await found(`provider=${name}&cause=not_retrieved`)).toBe(causes.not_retrieved);
    }
    expect(await found('field=type&value=news')).toBe(20);
    expect(await found('cause=unavailable')).toBe(1);
    expect((await latest('queries?search=ANSWER17')).rows.map(({ id }) => id)).toEqual(['q17']);
    expect(await found('search=%25')).toBe(0);
  });

  it('pages without loss, and follows a rescore', async () => {
    const folder = await scene();
    await folder.run();
    const { latest } = await served(folder);
    const pages = [await latest('queries'), await latest('queries?page=2')];
    expect(pages.map(({ rows }) => rows.length)).toEqual([50, 10]);
    expect(new Set(pages.flatMap(({ rows }) => rows.map(({ id }) => id))).size).toBe(60);
    expect((await latest('queries?page=99')).page).toBe(2);
    expect((await latest(`query?id=${pages[0].rows[49].id}`)).next).toBe(pages[1].rows[0].id);

    folder.write(
      'new.jsonl',
      typedQueries(60).map((query) => ({ ...query, answers: ['unheard'] })),
    );
    await rescore({ config: folder.path('searchproof.yaml'), queries: folder.path('new.jsonl'), approve: () => true });
    expect((await latest('queries?outcome=right')).trials).toBe(0);
  });

  it('shows each repeat apart, under any id, with exchanges that hold no key', async () => {
    const id = '../a b?c#d';
    const seen = new Set();
    const folder = await scene({
      queries: [{ id, query: 'question 1', answers: ['answer1'] }],
      find: (request) => results(numberOf(request), seen.size < seen.add(request.path).size),
      settings: { repeats: 2, concurrency: 1 },
    });
    await folder.run();
    const { latest, ask } = await served(folder);
    expect((await latest('queries')).rows[0].standings.map(({ score }) => score)).toEqual([0.5, 0.5]);
    const { trials, exchanges } = await latest(`query?id=${encodeURIComponent(id)}&pass=2`);
    expect([...trials, ...exchanges].map(({ repeat }) => repeat)).toEqual([1, 1, 1, 1]);
    const exchange = await ask(`/api/runs/latest/exchanges/${exchanges[0].id}`);
    expect(exchange.json.reply.text).toContain('two.example');
    expect(exchange.text).not.toContain(KEY);
    const body = await ask(`/api/runs/latest/exchanges/${exchanges[0].id}/body`);
    expect([body.text, body.headers['content-type']]).toEqual([exchange.json.reply.text, 'application/octet-stream']);
  });
});
