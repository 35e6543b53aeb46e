import { describe, expect, it } from 'vitest';
import { project, providerIn, until } from '../support/project.js';
import { httpProvider, numberedQueries, numberOf, results, send, serve } from '../support/server.js';

function setUp(server, names, settings = {}, n = 40) {
  const yaml = (some, extra = {}) => ({
    queries: 'q.jsonl',
    concurrency: 4,
    providers: some.map((name) => httpProvider(name, server, { usd_per_1k: 0 })),
    ...settings,
    ...extra,
  });
  const user = project({
    'q.jsonl': numberedQueries(n, (i) => ({ type: i % 2 ? 'odd' : 'even' })),
    'searchproof.yaml': yaml(names),
  });
  return { ...user, use: (some, extra) => user.write('searchproof.yaml', yaml(some, extra)) };
}

/** Answers 20 requests, then hangs until it is released. */
async function stallingServer() {
  let stalled = true;
  const server = await serve((request) =>
    stalled && server.requests.length > 20 ? undefined : results(numberOf(request)),
  );
  const release = () => {
    stalled = false;
  };
  return { ...server, release };
}

describe('an unfinished run', () => {
  it.each([
    ['SIGKILL', null],
    ['SIGINT', 130],
  ])('goes on after %s, repeating only the calls in flight', async (signal, code) => {
    const server = await stallingServer();
    const user = setUp(server, ['a']);
    const first = user.start(['run']);
    await until(() => server.requests.length === 24);
    first.child.kill(signal);
    expect((await first.done).code).toBe(code);
    server.release();
    const report = await user.json(['run']);
    expect(report.providers[0].trials).toMatchObject({ answered: 40, pending: 0 });
    expect(server.requests).toHaveLength(44);
    expect(await user.json(['runs'])).toMatchObject([{ id: report.run.id, complete: true }]);
  });

  it('is refused to a second process', async () => {
    const server = await stallingServer();
    const user = setUp(server, ['a']);
    user.start(['run']);
    await until(() => server.requests.length === 24);
    for (const command of [['run'], ['rescore'], ['runs', 'remove', 'latest']]) {
      expect(await user.cli(command)).toMatchObject({ code: 2, stderr: expect.stringContaining('already working') });
    }
    expect(server.requests).toHaveLength(24);
  });

  it('goes on after the disk filled up', async () => {
    const server = await serve((request) => ({ ...results(numberOf(request)), padding: 'x'.repeat(30_000) }));
    const user = setUp(server, ['a'], {}, 100);
    const limited = user.start(['run'], { fileBlocks: 2000 });
    const { code, stderr } = await limited.done;
    expect(code).toBe(3);
    expect(stderr).toContain('What was stored is safe');
    expect(server.requests.length).toBeLessThan(100);
    expect((await user.json(['run'])).providers[0].trials.answered).toBe(100);
    expect(server.requests.length).toBeLessThanOrEqual(108);
  });

  it('stops at the budget with paired queries, and goes on when it is raised', async () => {
    const server = await serve((request) => results(numberOf(request)));
    const user = setUp(server, []);
    const providers = [httpProvider('a', server, { usd_per_1k: 4 }), httpProvider('b', server, { usd_per_1k: 6 })];
    user.use([], { providers, budget_usd: 0.125, concurrency: 32 });
    expect(await user.cli(['run'])).toMatchObject({ code: 2, stderr: expect.stringContaining('--yes') });
    const capped = await user.json(['run', '--yes'], { code: 3 });
    expect(capped.providers.map(({ trials }) => trials.answered)).toEqual([12, 12]);
    expect(capped.pairs[0].n).toBe(12);
    await user.json(['run', '--yes'], { code: 3 });
    expect(server.requests).toHaveLength(24);
    user.use([], { providers, budget_usd: 0.4 });
    const whole = await user.json(['run', '--yes']);
    expect(whole.run.id).toBe(capped.run.id);
    expect(providerIn(whole, 'a').metrics.cost_per_success_usd.value).toBeCloseTo(0.004, 10);
    expect(server.requests).toHaveLength(80);
  });
});

describe('a finished run', () => {
  it('is never replayed as a new one, and its repeats are real calls of the same queries', async () => {
    const server = await serve((request) => results(numberOf(request)));
    const user = setUp(server, ['a'], { repeats: 3 }, 10);
    const [first, second] = [await user.json(['run']), await user.json(['run'])];
    expect(second.run.id).not.toBe(first.run.id);
    expect(second.run.series).toBe(first.run.series);
    expect(server.requests).toHaveLength(60);
    expect(second.providers[0]).toMatchObject({ trials: { answered: 30 }, metrics: { 'ar@10': { n: 10 } } });
    expect((await user.cli(['runs', 'remove', second.run.id])).code).toBe(0);
    expect((await user.json(['report'])).run.id).toBe(first.run.id);
  });

  it('takes another provider, calling only that one', async () => {
    const server = await serve((request) => results(numberOf(request), request.path === '/b'));
    const user = setUp(server, ['a']);
    const first = await user.json(['run']);
    user.use(['b']);
    const both = await user.json(['run', '--continue', first.run.id]);
    expect(both.pairs).toMatchObject([{ a: 'a', b: 'b', a_only: 0, b_only: 40, winner: 'b' }]);
    expect(both.verdicts).toMatchObject([{ pick: 'b', tied: [] }]);
    expect(server.requests).toHaveLength(80);
    user.use(['b'], { results: 3 });
    expect((await user.cli(['run', '--continue', first.run.id])).stderr).toContain('results was 10 and is 3');
  });

  it('retries only its errors, and says so', async () => {
    let broken = true;
    const server = await serve((request, response) =>
      broken && numberOf(request) < 5 ? send(response, 500, {}) : results(numberOf(request)),
    );
    const user = setUp(server, ['a'], { retries: 0 });
    const first = await user.json(['run']);
    broken = false;
    const second = await user.json(['run', '--continue', first.run.id, '--retry-errors']);
    expect([first, second].map(({ providers }) => providers[0].trials.error)).toEqual([5, 0]);
    expect(server.requests).toHaveLength(45);
    expect((await user.json(['rescore'])).warnings).toContainEqual({
      code: 'errors_retried',
      message: expect.stringContaining('5 trials of a'),
    });
  });

  it('is rescored with new criteria from stored replies, and the edit is flagged', async () => {
    const server = await serve((request) => results(numberOf(request)));
    const user = setUp(server, ['a']);
    const first = await user.json(['run']);
    user.write(
      'new.jsonl',
      numberedQueries(40, (i) => (i < 10 ? { answers: ['elsewhere'] } : {})),
    );
    const second = await user.json(['rescore', '--queries', 'new.jsonl']);
    expect([first, second].map(({ providers }) => providers[0].metrics['ar@1'].value)).toEqual([0, 0.25]);
    expect(second.run.series).not.toBe(first.run.series);
    expect(second.providers[0].metrics.latency_p50_ms).toEqual(first.providers[0].metrics.latency_p50_ms);
    expect(second.warnings.map(({ code }) => code)).toContain('criteria_edited');
    expect(server.requests).toHaveLength(40);
  });
});

describe('choosing what to ask', () => {
  it('takes the same seeded sample every time, within --where and --only', async () => {
    const server = await serve((request) => results(numberOf(request)));
    const user = setUp(server, ['a', 'b']);
    const sample = async () => {
      await user.json(['run', '--limit', '5', '--where', 'type=odd', '--only', 'b']);
      return (await user.trials()).map(({ provider, query_id }) => `${provider} ${query_id}`);
    };
    const first = await sample();
    expect(first).toEqual(Array(5).fill(expect.stringMatching(/^b q\d*[13579]$/)));
    expect(first).not.toEqual(['b q1', 'b q3', 'b q5', 'b q7', 'b q9']);
    expect(await sample()).toEqual(first);
  });

  it.each([
    ['mean', 0.5],
    ['first', 0],
    ['best', 1],
  ])('counts repeats by the convention "%s"', async (report_repeats, value) => {
    const seen = new Set();
    const server = await serve((request) => {
      const again = seen.has(numberOf(request));
      seen.add(numberOf(request));
      return results(numberOf(request), again);
    });
    const report = await setUp(server, ['a'], { repeats: 2, concurrency: 1, report_repeats }, 6).json(['run']);
    expect(report.providers[0].metrics['ar@10']).toMatchObject({ value, n: 6 });
  });
});
