import { expect, it, onTestFinished } from 'vitest';
import { ENV, KEY, PROTOCOLS, standIn } from '../support/every-protocol.js';
import { describeWithPostgres, ownPostgres } from '../support/postgres.js';
import { project, until } from '../support/project.js';
import { startWorkers } from '../support/workers.js';

/** Everything that a report measures, except time. */
const figuresOf = ({ run, providers, pairs, slices }) =>
  JSON.parse(
    JSON.stringify(
      [run.series, run.complete, providers.map(({ name, trials, metrics }) => [name, trials, metrics]), pairs, slices],
      (name, value) => (/latency|seconds|^wait_/.test(name) ? undefined : value),
    ),
  );

describeWithPostgres('every protocol on workers', () => {
  const postgres = ownPostgres();

  async function world(options) {
    const server = await standIn(options);
    onTestFinished(server.close);
    const store = await postgres.database();
    const machine = project({ 'searchproof.yaml': { store } });
    const hire = (count, env = ENV) => startWorkers(machine, Array(count).fill([]), env);
    /** A user who has no key. */
    const userOf = (protocol, more = {}) =>
      project({ ...server.files(protocol, { ...more, settings: { store, ...more.settings } }), '.env': '' });
    return { server, store, hire, userOf };
  }

  it('gives the figures of a local run, from three workers that alone hold the keys', async () => {
    const { server, hire, userOf } = await world();
    // Keys that the run does not call for must change nothing.
    await hire(3, { ...ENV, TAVILY_API_KEY: 'a-key-that-is-not-used', OPENAI_API_KEY: 'another-unused-key' });
    for (const protocol of PROTOCOLS) {
      const [local, shared] = await Promise.all([
        project(server.files(protocol, { queries: 6 })).json(['run', '--yes']),
        userOf(protocol, { queries: 6 }).json(['run', '--yes', '--distributed']),
      ]);
      expect(local.providers[0].metrics[local.run.headline].n, protocol).toBe(6);
      expect(figuresOf(shared), protocol).toEqual(figuresOf(local));
    }
  }, 300_000);

  it("finds a vendor's and a model's key under their usual names on the worker", async () => {
    const sent = new Set();
    const { server, hire, userOf } = await world({
      intercept({ path }, response) {
        sent.add(`${path} ${response.req.headers['x-api-key'] ?? response.req.headers.authorization}`);
        if (path !== '/search') return false;
        const results = [{ url: 'https://a.example/', title: 'A page', text: 'Nothing.', highlights: ['Nothing.'] }];
        return response.setHeader('content-type', 'application/json').end(JSON.stringify({ results }));
      },
    });
    const model = (name) => ({ use: 'openai', model: name, base_url: `${server.url}/v1` });
    const settings = {
      providers: [{ use: 'exa', base_url: server.url }],
      models: { answer: model('writer'), judge: model('referee') },
    };
    await hire(1, { EXA_API_KEY: KEY, OPENAI_API_KEY: 'the-key-of-the-model' });
    const report = await userOf('lookup', { settings }).json(['run', '--yes', '--distributed']);
    expect(report.providers[0].trials.answered).toBe(4);
    expect([...sent].sort()).toEqual([`/search ${KEY}`, '/v1/chat/completions Bearer the-key-of-the-model']);
  });

  it('never submits a research job again once its id is stored, though a worker dies and Postgres restarts', async () => {
    let working = true;
    const polled = new Set();
    const { server, hire, userOf } = await world({
      intercept({ method, path }, response) {
        const id = path.match(/job\d+/)?.[0];
        if (method !== 'GET' || !id || !working) return false;
        polled.add(path);
        const reply = JSON.stringify({ id, run_id: id, status: 'running' });
        return response.setHeader('content-type', 'application/json').end(reply);
      },
    });
    const [doomed] = await hire(1);
    const user = userOf('research');
    const run = user.start(['run', '--yes', '--distributed', '--json']);
    await until(() => polled.size === 8);
    await hire(2);
    doomed.child.kill('SIGKILL');
    await postgres.restart();
    working = false;

    const { code, stdout, stderr } = await run.done;
    expect(code, stderr).toBe(0);
    expect(JSON.parse(stdout).providers).toMatchObject([
      { trials: { answered: 4 }, metrics: { search_cost_usd: { value: 1 } } },
      { trials: { answered: 4 } },
    ]);
    expect(server.requests.filter(({ method, path }) => method === 'POST' && path.endsWith('/runs'))).toHaveLength(8);
  });
});
