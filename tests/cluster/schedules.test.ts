import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { addSchedule, listSchedules, removeSchedule } from '../../src/cluster/schedules.js';
import { describeWithPostgres, ownPostgres } from '../support/postgres.js';
import { project, until } from '../support/project.js';
import { httpProvider, numberedQueries, numberOf, results, send, serve } from '../support/server.js';
import { logged, startWorkers } from '../support/workers.js';

const SECRET_PATH = '/services/T0/B0/the-secret-part';
const EVERY_SECOND = '* * * * * *';

/** A pattern that comes due once, in a moment. */
function soon(marginMs) {
  const at = new Date(Date.now() + marginMs);
  return `${at.getUTCSeconds()} ${at.getUTCMinutes()} ${at.getUTCHours()} ${at.getUTCDate()} * *`;
}

describeWithPostgres('schedules', () => {
  const postgres = ownPostgres();

  async function team(n, reply = (request) => results(numberOf(request)), settings = {}) {
    const [search, hook] = [await serve(reply), await serve((_, response) => send(response, hook.status, 'ok'))];
    hook.status = 200;
    const store = await postgres.database();
    const providers = [httpProvider('a', search, { usd_per_1k: 1, api_key: '${SEARCH}' })];
    const all = { queries: 'q.jsonl', store, providers, budget_usd: 1, ...settings };
    const user = project({ 'q.jsonl': numberedQueries(n), 'searchproof.yaml': all });
    const env = { SEARCH: 'worker-only-key-123456', HOOK: hook.url + SECRET_PATH };
    const hire = (count) => startWorkers(user, Array(count).fill([]), env);
    /** A slow machine can miss the moment, and then tries another. */
    const addOnce = async (...flags) => {
      for (let margin = 3000; ; margin *= 2) {
        const { name, next } = await user.json(['schedule', 'add', soon(margin), ...flags]);
        if (Date.parse(next) < Date.now() + 60_000) return;
        await user.cli(['schedule', 'remove', name]);
      }
    };
    return { ...user, all, search, hook, store, hire, addOnce };
  }

  it('are added in a time zone, listed and removed, and need a budget and a true pattern', async () => {
    const user = await team(3);
    const added = await user.json(['schedule', 'add', '30 6 * * 1', '--tz', 'Asia/Kolkata', '--name', 'weekly']);
    expect(added).toMatchObject({
      time_zone: expect.stringMatching(/^Asia/),
      next: expect.stringMatching(/T01:00:00/),
    });
    expect(new Date(added.next).getUTCDay()).toBe(1);

    user.write('unbounded.yaml', { ...user.all, budget_usd: undefined });
    expect(await user.cli(['schedule', 'add', '0 6 * * 1', '-c', 'unbounded.yaml'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('needs a budget'),
    });
    const config = user.path('searchproof.yaml');
    const mistakes = [
      [{ timeZone: 'Mars/Base' }, 'not a time zone'],
      [{ name: 'weekly' }, 'already'],
      [{ webhook: 'https://hooks.example/secret' }, 'is a secret'],
      [{ cron: '0 25 * * 1' }, 'not a cron pattern'],
      [{ cron: '0 6 30 2 *' }, 'not a cron pattern'],
    ];
    for (const [options, cause] of mistakes)
      await expect(addSchedule({ config, cron: '0 6 * * 1', ...options })).rejects.toThrow(cause);
    await expect(removeSchedule({ config }, 'weekyl')).rejects.toThrow('Did you mean "weekly"');
    expect(await user.json(['schedule', 'list'])).toEqual([added]);
    expect((await user.cli(['schedule', 'remove', 'weekly'])).code).toBe(0);
    expect(await listSchedules({ config })).toEqual([]);
    expect(user.search.requests).toEqual([]);
  });

  it('never overlap, go through the gate, and post a regression for as long as it lasts', async () => {
    let open = false;
    const user = await team(40, async (request) => {
      const first = user.search.requests.length <= 40;
      while (!open) await sleep(20);
      return results(numberOf(request), first || numberOf(request) % 2 === 0);
    });
    const workers = await user.hire(2);
    await user.json(['schedule', 'add', EVERY_SECOND, '--name', 'often', '--webhook', 'HOOK']);
    await until(() => logged(workers, 'schedule_skipped').length >= 2);
    expect(logged(workers, 'schedule_fired')).toHaveLength(1);
    open = true;
    await until(() => logged(workers, 'schedule_ended').length >= 3);
    expect((await user.cli(['schedule', 'list'])).stdout).toMatch(/often, ended .*Regression: /s);
    await user.cli(['schedule', 'remove', 'often']);
    await until(() => logged(workers, 'schedule_ended').length === logged(workers, 'schedule_fired').length);

    const [first, second, third] = logged(workers, 'schedule_ended');
    expect(first.outcome).toMatch(/^Passed: .*first fully measured run.*complete\.$/);
    expect(second.outcome).toMatch(/^Regression: .*100\.0% to 50\.0%.*Posted/);
    expect(third.outcome).toMatch(/^Regression: .*100\.0% to 50\.0%/);
    expect(user.hook.requests).toHaveLength(logged(workers, 'schedule_ended').length - 1);
    expect(user.hook.requests[0]).toMatchObject({
      path: SECRET_PATH,
      json: { text: expect.stringMatching(`"often", run ${second.run}.*50.0%.*${first.run}`) },
    });
    expect(user.search.requests).toHaveLength(40 * (await user.json(['runs'])).length);
    const rows = await postgres.query(user.store, 'select e::text from searchproof.exchanges e');
    expect(JSON.stringify([rows, workers.map(({ output }) => output)])).not.toMatch(/the-secret-part|worker-only/);
  }, 300_000);

  it('fire once among three workers, and say that the budget stopped the run and the webhook refused', async () => {
    const user = await team(20, undefined, { budget_usd: 0.005 });
    user.hook.status = 403;
    const workers = await user.hire(3);
    await user.addOnce('--webhook', 'HOOK');
    await until(() => logged(workers, 'schedule_ended').length > 0);
    const [{ last }] = await user.json(['schedule', 'list']);
    expect(last.outcome).toMatch(
      /^Could not tell: a: 15 of 20 trials pending.*Stopped at its budget.*Not posted: .*403/,
    );
    expect(user.hook.requests[0].json.text).toContain('Stopped at its budget');
    expect(await user.json(['runs'])).toMatchObject([{ id: last.run, complete: false, pending: 15 }]);
    expect(logged(workers, 'schedule_fired')).toHaveLength(1);
    expect(user.search.requests).toHaveLength(5);

    user.write('searchproof.yaml', { ...user.all, budget_usd: 1 });
    expect((await user.json(['run', '--distributed', '--continue', last.run, '--yes'])).run.complete).toBe(true);
    expect(user.search.requests).toHaveLength(20);
  });

  it('go on with the same run when the worker that drives it is drained, and the next one is killed', async () => {
    let allowed = 4;
    const reply = async (request) => {
      const turn = user.search.requests.length;
      while (turn > allowed) await sleep(20);
      return results(numberOf(request));
    };
    const user = await team(40, reply, { concurrency: 1, timeout_seconds: 120 });
    await user.addOnce();
    const [drained] = await user.hire(1);
    await until(() => user.search.requests.length > allowed);
    drained.child.kill('SIGTERM');
    await until(() => logged([drained], 'draining').length > 0);
    allowed = 20;
    const hiring = user.hire(1);
    await until(() => user.search.requests.length > allowed);
    const [killed] = await hiring;
    await until(() => logged([killed], 'schedule_resumed').length > 0);
    killed.child.kill('SIGKILL');
    allowed = Number.POSITIVE_INFINITY;
    expect((await drained.done).code).toBe(0);

    const last = await user.hire(1);
    await until(() => logged(last, 'schedule_ended').length > 0);
    expect(await user.json(['runs'])).toMatchObject([{ complete: true, trials: 40 }]);
    // Only the calls in flight at the two endings can be made twice.
    expect(user.search.requests.length).toBeLessThanOrEqual(42);
  });
});
