import { describe, expect, it } from 'vitest';
import { project, until } from '../../support/project.js';
import { completed, serveJobs } from '../../support/research.js';
import { numberedQueries, send, serve } from '../../support/server.js';

const RUN = ['run', '--yes'];
const RUNNING = { status: 'running' };
const DONE = completed('A report that cites nothing.');

const setUp = (provider, queries, more = {}) =>
  project({
    'q.jsonl': numberedQueries(queries),
    'searchproof.yaml': { queries: 'q.jsonl', protocol: 'research', providers: [provider], ...more },
  });

describe('research jobs', () => {
  it('run side by side, and after a kill are collected with no second submit', async () => {
    let finished = false;
    const vendor = await serveJobs(() => (finished ? DONE : RUNNING));
    const { start, json, filesWith } = setUp(vendor.provider, 3);
    const first = start(RUN);
    await until(() => vendor.jobs.length === 3 && vendor.jobs.every(({ polls }) => polls > 1));
    first.child.kill('SIGKILL');
    await first.done;
    finished = true;

    const { metrics, trials } = (await json(RUN)).providers[0];
    expect(vendor.jobs).toHaveLength(3);
    expect(trials.empty).toBe(3);
    expect(metrics.search_cost_usd.value).toBe(0.75);
    // They ended while nobody was watching, and a rescore still knows that.
    expect(metrics.latency_p50_ms.value).toBeNull();
    const asked = vendor.requests.length;
    expect((await json(['rescore', '--yes'])).providers[0].metrics).toEqual(metrics);
    expect(vendor.requests).toHaveLength(asked);
    expect(filesWith('exa-secret-key')).toEqual(['searchproof.yaml']);
  });

  it('keep their worst case under the budget across a kill, and then give back what they did not use', async () => {
    let finished = false;
    const vendor = await serveJobs(() => (finished ? completed('Done.', 2) : RUNNING));
    const { start, json } = setUp(vendor.provider, 6, { budget_usd: 12 });
    for (const polls of [2, 5]) {
      const { child, done } = start(RUN);
      const seen = vendor.jobs[0]?.polls ?? 0;
      await until(() => vendor.jobs.length >= 2 && vendor.jobs.every((job) => job.polls >= Math.max(polls, seen + 2)));
      child.kill('SIGKILL');
      await done;
      expect(vendor.jobs).toHaveLength(2);
    }
    finished = true;
    const { trials, metrics } = (await json(RUN, { code: 3 })).providers[0];
    // After four jobs $8 is spent, and the $5 that a fifth could cost does not fit.
    expect([vendor.jobs.length, trials.pending, metrics.search_cost_usd.value]).toEqual([4, 2, 8]);
  });

  it('are not sent again when the outcome of a submit is unknown, until the user says so', async () => {
    const vendor = await serve((_, response) =>
      vendor.requests.length === 1 ? response.destroy() : { id: 'j', ...DONE },
    );
    const { cli, json } = setUp({ use: 'exa-research', base_url: vendor.url, api_key: 'key' }, 1);
    for (const _ of [1, 2])
      expect(await cli(RUN)).toMatchObject({ code: 3, stderr: expect.stringContaining('--resubmit') });
    expect(vendor.requests).toHaveLength(1);
    expect((await json([...RUN, '--resubmit'])).run.complete).toBe(true);
  });

  it('all come to an end, and are cancelled where they would go on', async () => {
    const vendor = await serveJobs(({ query, polls }, response) => {
      if (query === 'question 3') return send(response, 404, { error: 'No such run.' });
      if (query === 'question 4')
        return polls < 3 ? send(response, 503, {}) : { ...DONE, stopReason: 'budget_reached' };
      return [
        { status: 'failed', error: { message: 'It broke.' } },
        { status: 'hibernating' },
        { status: 'requires_action' },
      ][query.at(-1)];
    });
    const { json, trials } = setUp(vendor.provider, 5, { retries: 0 });
    const report = await json(RUN);
    const rows = (await trials()).sort((a, b) => a.query_id.localeCompare(b.query_id));
    expect(rows.map(({ error }) => error?.message)).toEqual([
      ...['It broke.', 'hibernating', 'wait for input', 'No such run.'].map((words) => expect.stringContaining(words)),
      undefined,
    ]);
    expect(vendor.jobs.flatMap(({ query, cancelled }) => (cancelled ? query.at(-1) : [])).sort()).toEqual([
      '1',
      '2',
      '3',
    ]);
    expect(report.warnings.map(({ code }) => code)).toContain('cut_off');
  });

  it('end at their own time limit, at an unknown cost, and are bought again only by --retry-errors', async () => {
    const vendor = await serveJobs(({ number }) => (number === 0 ? RUNNING : DONE));
    const { json, cli } = setUp(vendor.provider, 1, { research: { timeout_minutes: 0.01 } });
    const [provider] = (await json(RUN)).providers;
    expect(provider.failures).toMatchObject([{ kind: 'timeout' }]);
    expect(provider.metrics.search_cost_usd.value).toBeNull();
    expect(provider.metrics.accuracy.value).toBe(0);
    expect(vendor.jobs).toMatchObject([{ cancelled: true }]);

    expect((await cli(['run', '--retry-errors'])).stderr).toContain('--yes');
    expect((await json([...RUN, '--retry-errors'])).providers[0]).toMatchObject({ retried: 1, trials: { error: 0 } });
    expect((await json(['rescore', '--yes'])).providers[0].trials.error).toBe(0);
    expect(vendor.jobs).toHaveLength(2);
  });

  it("are refused before anything is spent without a key, and Gemini's terms are shown", async () => {
    const { cli } = setUp({ use: 'gemini-research', base_url: (await serveJobs(() => DONE)).url }, 1);
    expect(await cli(RUN)).toMatchObject({ code: 2, stderr: expect.stringContaining('GEMINI_API_KEY') });
    expect((await cli(['run', '--dry-run'], { env: { GEMINI_API_KEY: 'key' } })).stderr).toContain("Google's terms");
  });
});
