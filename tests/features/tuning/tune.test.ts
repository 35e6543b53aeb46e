import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { renderReport } from '../../../src/protocols/render.js';
import { faultsOf } from '../../bundle/support.js';
import { served } from '../../server/support.js';
import { describeWithPostgres, ownPostgres } from '../../support/postgres.js';
import { providerIn, until } from '../../support/project.js';
import { numberedQueries, numberOf, results, send } from '../../support/server.js';
import { startWorkers } from '../../support/workers.js';
import { outcomesIn, workshop } from './support.js';

const RACED = { 'ours/depth=2': ['dropped', 30], 'ours/depth=5': ['finalist', 70], 'ours/depth=9': ['winner', 70] };

describe('tune', () => {
  it('drops the losers, confirms the winner and current on unseen queries, and is a run like any other', async () => {
    const shop = await workshop({
      others: [{ name: 'today', params: { depth: 1 } }],
      settings: { decision: { current: 'today' } },
    });
    expect(await shop.plan()).toMatchObject({ trials: 640, usd: expect.closeTo(6.4) });
    const report = await shop.tune();
    const { confirmed, settings, worth, curves } = report.tuning;

    expect(outcomesIn(report)).toEqual({ ...RACED, today: ['finalist', 70] });
    const fresh = shop.asked(9).filter((i) => !shop.asked(2).includes(i));
    const value = fresh.filter((i) => i % 10 < 9).length / 40;
    expect(confirmed).toMatchObject({ name: 'ours/depth=9', n: 40, value });
    expect(report.run.complete).toBe(true);
    expect(report.verdicts).toMatchObject([{ pick: 'ours/depth=9', change: { current: 'today', action: 'switch' } }]);
    expect(report.pairs.map(({ n }) => n)).toEqual([40, 40, 40]);
    expect(report.tuning).toMatchObject({ spent_usd: expect.closeTo(2.4), everything_usd: expect.closeTo(6.4) });
    expect(shop.server.requests).toHaveLength(240);
    expect(curves.map(({ vendor, points }) => [vendor, points.length])).toEqual([
      ['ours', 3],
      ['today', 1],
    ]);
    expect(worth).toMatchObject([
      {
        setting: 'params.depth',
        from: '2',
        to: '5',
        n: 30,
        value: expect.closeTo(shop.asked(2).filter((i) => i % 10 >= 2 && i % 10 < 5).length / 30),
      },
      { setting: 'params.depth', from: '5', to: '9', n: 70, usd_per_task: expect.closeTo(0) },
    ]);
    expect((await renderReport(report, 'text')).split('\n')[1]).toBe(`  ${settings}`);
    expect(await renderReport(report, 'html')).toContain('What each setting was worth');

    const progress = await (await served(shop)).latest('progress');
    expect(progress.providers.map(({ done, total }) => [done, total])).toEqual([30, 70, 70, 70].map((n) => [n, n]));
    expect((await shop.rescore()).tuning).toEqual(report.tuning);
    expect(await faultsOf(await shop.export())).toBe('');
    expect(await faultsOf(await shop.export('withheld', { withhold: true }))).toBe('');
    expect(shop.server.requests).toHaveLength(240);

    shop.change({ providers: parse(settings), decision: {} });
    await shop.run({ limit: 3 });
    expect(shop.asked(9)).toHaveLength(73);
  });

  it('keeps the winner when a rival beats it on the unseen queries, says so, and confirms further', async () => {
    let calls = 0;
    // It is good for just as long as the race lasts.
    const find = (request) =>
      request.params.get('depth') === '9' && ++calls > 30 ? results(numberOf(request), false) : undefined;
    const shop = await workshop({ n: 200, find });
    const report = await shop.tune({ limit: 160 });
    expect(report.tuning.confirmed).toMatchObject({ name: 'ours/depth=9', value: 0, n: 40 });
    expect(report.verdicts[0].pick).toBe('ours/depth=5');
    expect(report.verdicts[0].reason).toMatch(/^ours\/depth=9 won the race, but ours\/depth=5 beats it by \d/);

    const more = await shop.run({ continue: report.run.id, limit: 170 });
    expect(more.tuning.confirmed).toMatchObject({ name: 'ours/depth=9', n: 50 });
    expect(shop.asked(2)).toHaveLength(30);
  });

  it('buys a reply once for the setups that only read it differently, and charges each in full', async () => {
    const long = (request) => ({
      results: [
        { url: 'https://a.example/', title: 'A page', text: `${'Words. '.repeat(40)}answer${numberOf(request)}` },
      ],
    });
    const shop = await workshop({ n: 60, grid: { max_hit_characters: [100, 200, 1000] }, find: long });
    expect((await shop.plan()).usd).toBeCloseTo(0.6);
    const report = await shop.tune();
    expect(shop.server.requests).toHaveLength(60);
    expect(report.tuning).toMatchObject({
      confirmed: { name: 'ours/max_hit_characters=1000', value: 1 },
      spent_usd: expect.closeTo(0.6),
      shared_usd: expect.closeTo(0.6),
    });
    expect(report.providers.map(({ metrics }) => metrics.cost_per_task_usd.value)).toEqual([0.01, 0.01, 0.01]);
    expect(await renderReport(report, 'md')).toContain('Sharing replies saved');
    expect(await faultsOf(await shop.export())).toBe('');
  });

  it.each([
    ['share a reply if the endpoint is not told the number', {}, 60],
    ['have a reply each if it is', { params: { n: '{{results}}' } }, 90],
  ])('lets setups that differ in results %s', async (_, more, requests) => {
    const shop = await workshop({ n: 60 });
    shop.change({ providers: [shop.row('ours', { try: { results: [1, 2] }, params: { depth: 10, ...more.params } })] });
    expect((await shop.tune()).tuning.confirmed).toMatchObject({ name: 'ours/results=2', value: 1 });
    expect(shop.server.requests).toHaveLength(requests);
  });

  it('ends an even race in time to confirm within the budget', async () => {
    const grid = { params: { depth: 5, colour: ['red', 'green', 'blue', 'grey'] } };
    const shop = await workshop({ grid, settings: { budget_usd: 3 } });
    const report = await shop.tune();
    expect(report.run.complete).toBe(true);
    expect(report.tuning.confirmed.n).toBe(40);
    expect(report.tuning.setups.map(({ queries }) => queries).sort()).toEqual([40, 80, 80, 80]);
    expect(report.warnings.map(({ code }) => code)).toContain('race_cut_short');
  });

  it('crowns nobody while a setup cannot be asked, and goes on once it can', async () => {
    let refusing = true;
    const find = (request, response) => {
      if (!refusing || request.params.get('depth') !== '9') return undefined;
      send(response, 401, { error: 'Invalid API key' });
      return response;
    };
    const shop = await workshop({ find });
    const first = await shop.tune();
    expect([first.run.complete, first.tuning.confirmed, shop.asked(5).length]).toEqual([false, null, 30]);
    refusing = false;
    expect(outcomesIn(await shop.tune())).toEqual(RACED);
  });

  it('comes to the same end after a kill, without buying a stored reply again', async () => {
    let hanging = true;
    const find = () => (hanging && shop.server.requests.length > 110 ? new Promise(() => {}) : undefined);
    const shop = await workshop({ find, settings: { concurrency: 1 } });
    const killed = shop.start(['tune', '--yes']);
    await until(() => shop.server.requests.length > 110);
    killed.child.kill('SIGKILL');
    await killed.done;
    hanging = false;
    expect(outcomesIn(await shop.json(['tune', '--yes']))).toEqual(RACED);
    expect(shop.server.requests.length).toBeLessThanOrEqual(170 + 6);
  });

  it('keeps related queries on one side of the split', async () => {
    const shop = await workshop({ grid: { params: { depth: [0, 10] } } });
    shop.write(
      'q.jsonl',
      numberedQueries(160, (i) => ({ cluster: `c${Math.floor(i / 4)}` })),
    );
    expect(providerIn(await shop.tune(), 'ours/depth=10').metrics['ar@10'].n).toBe(40);
    const raced = new Set(shop.asked(0).map((i) => Math.floor(i / 4)));
    expect(
      shop
        .asked(10)
        .slice(30)
        .filter((i) => raced.has(Math.floor(i / 4))),
    ).toEqual([]);
  });
});

describe('a grid that is too large', () => {
  const grid = { params: { depth: [1, 2, 3, 4, 5, 6], width: [3, 5, 8, 10] } };

  it.each([
    ['budget', { settings: { budget_usd: 4 } }, /24 setups need about \$8\.40, and the budget is \$4\.00/],
    ['set', { n: 64 }, /24 setups need at least 48 queries to race on and 30 more .* there are 64/],
  ])('for the %s is refused, with a smaller one that does fit', async (_, options, numbers) => {
    const shop = await workshop({ grid, ...options });
    const { message } = await shop.tune().catch((error) => error);
    expect(message).toMatch(numbers);
    shop.change({ providers: [shop.row('ours', parse(message.match(/"(try: .*)"/)[1]))] });
    expect((await shop.plan()).trials).toBeGreaterThan(300);
    expect(shop.server.requests).toEqual([]);
  });
});

describeWithPostgres('tune on workers', () => {
  const postgres = ownPostgres();

  it('buys each shared reply once', async () => {
    const grid = { params: { depth: [2, 9] }, max_hit_characters: [100, 200] };
    const shop = await workshop({ n: 60, grid, settings: { store: await postgres.database() } });
    await startWorkers(shop, [[], []]);
    const { tuning } = await shop.json(['tune', '--yes', '--distributed']);
    expect(tuning.confirmed).toMatchObject({ name: expect.stringContaining('depth=9'), n: 30 });
    expect([shop.asked(2).length, shop.asked(9).length]).toEqual([30, 60]);
  });
});
