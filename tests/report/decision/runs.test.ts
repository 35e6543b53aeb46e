import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { report, run } from '../../../src/index.js';
import { faultsOf, user } from '../../bundle/support.js';
import { providerIn } from '../../support/project.js';
import { httpProvider, numberedQueries, numberOf, results, send, serve } from '../../support/server.js';

/** Each provider is [its price for 1,000, how it replies to question i]. A boolean says whether it finds the answer. */
async function market(providers, rows, settings = {}, extra) {
  const server = await serve(async (request, response) => {
    const reply = await providers[request.path.slice(1)][1](numberOf(request), response);
    return typeof reply === 'boolean' ? results(numberOf(request), reply) : undefined;
  });
  const listed = Object.entries(providers).map(([name, [usd_per_1k]]) => httpProvider(name, server, { usd_per_1k }));
  const team = user({
    'q.jsonl': numberedQueries(rows, extra),
    'searchproof.yaml': { queries: 'q.jsonl', retries: 0, providers: listed, ...settings },
  });
  const asked = (name) => server.requests.filter(({ path }) => path === `/${name}`).map(numberOf);
  return { ...team, listed, asked, config: team.path('searchproof.yaml') };
}

const GOOD = [10, (i) => i % 10 > 0];
const CHEAP = [1, (i) => i % 10 !== 5 && i % 10 !== 6];
const POOR = [20, (i) => i % 5 === 0];

describe('the decision settings', () => {
  it('come from the file, flags and options, and start no run or scoring', async () => {
    const team = await market({ good: GOOD, cheap: CHEAP }, 100, {
      decision: { tasks_per_month: 1e6, current: 'cheap' },
    });
    const first = await team.run();
    expect(first.verdicts[0]).toMatchObject({
      pick: 'good',
      tied: ['cheap'],
      break_even: [{ wrong_answer_usd: expect.closeTo(0.09), side: 'below', pick: 'cheap' }],
      change: {
        action: 'switch',
        difference: { value: expect.closeTo(0.1) },
        monthly_usd: expect.closeTo(9000),
        better: 20,
      },
    });
    expect(first.verdicts[0].change.worse.map(({ id }) => Number(id.slice(1)) % 10)).toEqual(Array(10).fill(0));
    expect(providerIn(first, 'good').metrics).toMatchObject({
      monthly_cost_usd: { value: expect.closeTo(10_000), low: expect.closeTo(10_000) },
      monthly_search_cost_usd: { value: expect.closeTo(10_000) },
      monthly_model_cost_usd: { value: 0 },
    });

    const flagged = await team.json(['report', '--wrong-answer-usd', '0.05']);
    expect(flagged).toEqual(await report({ config: team.config, decision: { wrong_answer_usd: 0.05 } }));
    expect(flagged.run).toEqual(first.run);
    expect(flagged.verdicts[0]).toMatchObject({ pick: 'cheap', change: { action: 'stay', worse: [] } });
    const { value, low, high } = providerIn(flagged, 'cheap').metrics.cost_with_failures_usd;
    expect([value, low, high]).toEqual([0.011, 0.0077, 0.0154].map((usd) => expect.closeTo(usd, 4)));
    expect((await team.cli(['report', '--full'])).stdout.replace(/\s+/g, ' ')).toMatch(
      /less than \$0\.09, the pick changes to cheap.*\$10,000/,
    );
    expect(await faultsOf(await team.export('bundle', { decision: flagged.decision }))).toBe('');
  });

  it('are refused by name, before anything is bought', async () => {
    const team = await market({ good: GOOD }, 30, { decision: { current: 'god' } });
    await expect(team.run()).rejects.toThrow(/"current" is "god".*good/);
    expect(team.asked('good')).toEqual([]);
    await team.run({ decision: { current: 'good' } });
    await expect(team.report()).rejects.toThrow('"current" is "god"');
    for (const bad of [{ margin_points: -1 }, { wrong_answer_usd: 'much' }, { tasks_per_month: 0 }, { margin: 2 }])
      await expect(report({ config: team.config, decision: bad })).rejects.toThrow(Object.keys(bad)[0]);
  });
});

describe('a provider in trouble', () => {
  it('is named, is in no policy, and leaves the others their verdict', async () => {
    const dead = [0, (_, response) => send(response, 500, {})];
    const patchy = [10, (i, response) => i % 10 > 0 || send(response, 200, { results: [] })];
    const locked = [0, (_, response) => send(response, 401, {})];
    const team = await market({ good: patchy, poor: POOR, dead, locked }, 60, { decision: { wrong_answer_usd: 0.05 } });
    const { verdicts, policies } = await team.run();
    expect(verdicts[0]).toMatchObject({ pick: 'good', status: 'settled' });
    expect(verdicts[0].reason).toMatch(
      /dead is left out: it failed in all of its 60 trials.*locked is left out: .*key/,
    );
    expect(policies.length).toBeGreaterThan(0);
    expect(JSON.stringify(policies.map(({ left_out: _, ...policy }) => policy))).not.toMatch(/dead|locked/);
    expect((await team.cli(['report', '--format', 'html'])).stdout).toContain('On the frontier: good.');
  });

  it('is left out if it finished little', async () => {
    let calls = 0;
    const stalled = [0, (_, response) => ++calls <= 40 || send(response, 429, {}, { 'retry-after': '9999' })];
    const { verdicts } = await (await market({ good: GOOD, stalled }, 100)).run();
    expect(verdicts[0]).toMatchObject({ pick: 'good', reason: expect.stringContaining('finished only 40 of 100') });
  });

  it('is slow if it hangs on its first attempts, however fast the next ones are', async () => {
    const seen = new Set();
    const hanging = [1, (i) => i % 100 >= 47 || seen.has(i) || void seen.add(i)];
    const steady = [1, () => sleep(60, true)];
    const team = await market({ hanging, steady }, 100, { retries: 1, timeout_seconds: 1, concurrency: 50 });
    const made = await team.run();
    const { metrics, retried_calls } = providerIn(made, 'hanging');
    expect(retried_calls).toBeGreaterThanOrEqual(47);
    expect(metrics.wait_p95_ms.value).toBeGreaterThan(990);
    expect(metrics.wait_p95_ms.value).toBeLessThanOrEqual(1100 + metrics.latency_p95_ms.high);
    expect(made.verdicts[0]).toMatchObject({ pick: 'steady', reason: expect.stringContaining('faster') });
    expect(JSON.stringify(made.trust)).not.toContain('No call failed');
    const limited = await report({ config: team.config, decision: { max_p95_ms: 990 } });
    expect(limited.verdicts[0].left_out).toContainEqual(
      expect.objectContaining({ provider: 'hanging', cause: 'wait' }),
    );
  });
});

describe('a finished run', () => {
  it('is extended by the command of its verdict, for the rivals alone and at the stated cost', async () => {
    const team = await market({ good: GOOD, cheap: CHEAP, poor: POOR }, 60);
    const pilot = await team.run();
    const { next } = pilot.verdicts[0];
    expect(next, pilot.verdicts[0].reason).toMatchObject({ providers: ['cheap', 'good'], rows_to_add: next.queries });
    expect((await team.cli(['report', '--full'])).stdout).toContain(
      `${next.command.replace('searchproof', 'cli.js')}\n`,
    );
    team.write('q.jsonl', numberedQueries(60 + next.rows_to_add));

    const grown = await team.json([...next.command.split(' ').slice(1), '--yes']);
    expect(grown.run).toMatchObject({ id: pilot.run.id, complete: true });
    expect(grown.verdicts[0]).toMatchObject({ pick: 'good', status: 'settled', left_out: [] });
    for (const name of next.providers) {
      expect(team.asked(name)).toHaveLength(60 + next.queries);
      expect(new Set(team.asked(name)).size).toBe(60 + next.queries);
    }
    expect(team.asked('poor')).toHaveLength(60);
    const spent = ({ providers }) => providers.reduce((usd, { metrics }) => usd + metrics.total_cost_usd.value, 0);
    expect(spent(grown) - spent(pilot)).toBeCloseTo(next.usd);
    expect(grown.warnings.find(({ code }) => code === 'extended').message).toContain('poor');
    expect((await team.rescore()).verdicts).toEqual(grown.verdicts);
    expect(await faultsOf(await team.export())).toBe('');
  });

  it('that stopped early goes on, by the same command, for a stricter decision', async () => {
    const twin = [20, (i) => i % 10 > 0];
    const team = await market({ good: GOOD, twin }, 400, {
      stop_when_decided: true,
      concurrency: 2,
      decision: { margin_points: 20 },
    });
    expect((await team.run()).verdicts[0]).toMatchObject({ pick: 'good', status: 'settled' });
    const before = team.asked('twin').length;
    const { next } = (await report({ config: team.config, decision: { margin_points: 5 } })).verdicts[0];
    expect(next).toMatchObject({ rows_to_add: 0, usd: expect.closeTo(0.03 * next.queries) });

    const grown = await team.json([...next.command.split(' ').slice(1), '--yes']);
    expect(grown.verdicts[0]).toMatchObject({ pick: 'good', status: 'settled' });
    expect(new Set(team.asked('twin')).size).toBe(team.asked('twin').length);
    expect(team.asked('twin').length - before).toBeLessThan(1.25 * next.queries);
  });

  it('takes the new rows of its file, under the condition that it began with', async () => {
    const type = (i) => ({ type: i % 2 ? 'news' : 'people' });
    const team = await market({ good: GOOD }, 20, {}, type);
    const { id } = (await team.run({ where: ['type=news'] })).run;
    team.write('q.jsonl', numberedQueries(30, type));
    const { plan, report: grown } = await run({ config: team.config, continue: id, limit: 40, approve: () => true });
    expect(plan).toMatchObject({ trials: 15, usd: expect.closeTo(0.05) });
    expect(plan.warnings.at(-1).message).toContain('only 15 queries');
    expect(grown.method.query_set).toMatchObject({ asked: 15, rows: 30 });
    expect(team.asked('good').toSorted((a, b) => a - b)).toEqual(Array.from({ length: 15 }, (_, i) => 2 * i + 1));
    expect(await faultsOf(await team.export())).toBe('');
    await expect(team.run({ continue: id, limit: 5 })).rejects.toThrow('--limit cannot be 5');
  });

  it('stays a sample when a provider joins it, and grows with a larger limit', async () => {
    const team = await market({ good: GOOD, cheap: CHEAP }, 50);
    const { id } = (await team.run({ limit: 10, only: ['good'] })).run;
    await team.run({ continue: id });
    expect([team.asked('good').length, team.asked('cheap').length]).toEqual([10, 10]);
    await team.run({ continue: id, limit: 25, only: ['cheap'] });
    expect([team.asked('good').length, new Set(team.asked('cheap')).size, team.asked('cheap').length]).toEqual([
      10, 25, 25,
    ]);
  });
});
