import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { describeWithPostgres, freePort, ownPostgres } from '../support/postgres.js';
import { project, until } from '../support/project.js';
import { httpProvider, numberedQueries, numberOf, results, serve } from '../support/server.js';
import { startWorkers } from '../support/workers.js';

const KEY = 'worker-only-key-123456';

describeWithPostgres('workers', () => {
  const postgres = ownPostgres();

  async function team(n, settings, provider = {}, delayMs = 0) {
    const server = await serve(async (request) => {
      await sleep(delayMs);
      return { ...results(numberOf(request), numberOf(request) % 4 > 0), echo: request.headers['x-api-key'] };
    });
    const store = await postgres.database();
    const providers = [httpProvider('a', server, { headers: { 'x-api-key': '${SEARCH_KEY}' }, ...provider })];
    const user = project({
      'q.jsonl': numberedQueries(n),
      'searchproof.yaml': { queries: 'q.jsonl', store, providers, ...settings },
    });
    const hire = (...lists) => startWorkers(user, lists, { SEARCH_KEY: KEY });
    return { ...user, server, store, hire };
  }

  it('finish a run although one is killed and Postgres restarts, with every trial counted once', async () => {
    const user = await team(300, { concurrency: 2 }, {}, 100);
    const workers = await user.hire([], [], []);
    const run = user.start(['run', '--distributed', '--json']);
    await until(() => user.server.requests.length > 30);
    workers[0].child.kill('SIGKILL');
    await until(() => user.server.requests.length > 60);
    await postgres.restart();
    const { code, stdout, stderr } = await run.done;
    expect(code, stderr).toBe(0);
    expect(JSON.parse(stdout).providers[0]).toMatchObject({
      trials: { answered: 300, pending: 0 },
      metrics: { 'ar@10': { value: 0.75, n: 300 } },
    });
    expect(await user.trials()).toHaveLength(300);
    expect(user.server.requests.length).toBeLessThanOrEqual(320);
    expect(user.server.requests.every(({ headers }) => headers['x-api-key'] === KEY)).toBe(true);
    const rows = await postgres.query(
      user.store,
      `select e::text || encode(body, 'escape') as row from searchproof.exchanges e union all select r::text from searchproof.run_events r`,
    );
    expect(JSON.stringify([rows, workers.map(({ output }) => output)])).not.toMatch(/worker-only|store-password/);
  });

  it('keep one rate limit and one budget between them', async () => {
    const user = await team(150, { budget_usd: 0.5 }, { rate_per_second: 20, usd_per_1k: 5 });
    await user.hire([], [], []);
    const report = await user.json(['run', '--distributed', '--yes'], { code: 3 });
    const times = user.server.requests.map(({ at }) => at);
    expect(times).toHaveLength(100);
    expect(report.providers[0].trials).toMatchObject({ answered: 100, pending: 50 });
    // A busy machine delays single calls, which bunches them within a second, but not within four.
    const busiest = Math.max(...times.map((start) => times.filter((at) => at >= start && at < start + 4000).length));
    expect(busiest / 4).toBeLessThanOrEqual(22);
  });

  it('run the set from each region, saying which they wait for, without inflating the queries', async () => {
    const user = await team(10, { regions: ['eu', 'us'] });
    expect((await user.cli(['run'])).stderr).toContain('--distributed');
    await user.hire(['--region', 'eu']);
    const run = user.start(['run', '--distributed', '--json']);
    await until(
      () => run.output.stderr.includes('Waiting for a worker in region us') && user.server.requests.length === 10,
    );
    await user.hire(['--region', 'us']);
    const report = JSON.parse((await run.done).stdout);
    expect(report.providers[0]).toMatchObject({ trials: { answered: 20 }, metrics: { 'ar@10': { n: 10 } } });
    expect(report.regions).toMatchObject(
      ['eu', 'us'].map((region) => ({ region, providers: [{ metrics: { latency_p50_ms: { n: 10 } } }] })),
    );
  });

  it('obey a cancel, drain on SIGTERM, and leave the rest for the same command', async () => {
    const user = await team(120, { concurrency: 2 }, {}, 150);
    const port = await freePort();
    const [worker] = await user.hire(['--health-port', String(port)]);
    expect((await fetch(`http://127.0.0.1:${port}/healthz`)).status).toBe(200);
    const first = user.start(['run', '--distributed']);
    await until(() => user.server.requests.length > 2);
    expect((await user.cli(['runs', 'cancel'])).code).toBe(0);
    expect(await first.done).toMatchObject({ code: 3, stderr: expect.stringContaining('cancelled') });

    const asked = user.server.requests.length;
    const second = user.start(['run', '--distributed', '--json']);
    await until(() => user.server.requests.length > asked + 2);
    worker.child.kill('SIGTERM');
    expect((await worker.done).code).toBe(0);
    await user.hire([], []);
    expect(JSON.parse((await second.done).stdout).providers[0].trials.answered).toBe(120);
    expect(user.server.requests).toHaveLength(120);
  });

  it('go on with a run whose command was killed, and ask nothing twice', async () => {
    const user = await team(60, { concurrency: 2 }, {}, 100);
    await user.hire([]);
    const first = user.start(['run', '--distributed']);
    await until(() => user.server.requests.length > 2);
    first.child.kill('SIGKILL');
    await first.done;
    expect((await user.json(['run', '--distributed'])).providers[0].trials.answered).toBe(60);
    expect(user.server.requests).toHaveLength(60);
  });

  it('say which key they lack, and leave the trials pending', async () => {
    const user = await team(3, {});
    await startWorkers(user, [[]]);
    expect(await user.cli(['run', '--distributed'])).toMatchObject({
      code: 3,
      stderr: expect.stringMatching(/worker.*SEARCH_KEY/),
    });
    expect(await user.cli(['worker', '--store', 'here.db'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('postgres://'),
    });
  });
});
