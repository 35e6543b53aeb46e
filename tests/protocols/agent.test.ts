import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { grade } from '../support/model.js';
import { bench, codesOf, fairJudge, reader, searcher, valuesOf } from '../support/model-run.js';
import { providerIn, until } from '../support/project.js';
import { numberedQueries, numberOf, results, send } from '../support/server.js';

const searches = (...objectives) => ({
  calls: objectives.map((objective) => ({ name: 'search', input: { objective } })),
});
const agentBench = ({ settings = {}, ...rest }) =>
  bench({ queries: numberedQueries(1), settings: () => ({ protocol: 'agent', ...settings }), ...rest });

describe('the agent protocol', () => {
  it('gives every provider the same requests, and records what each task took', async () => {
    const { run, llm, stored } = await agentBench({
      providers: ['zebrafind', 'yakfind', 'no-search'],
      models: { writer: searcher, referee: fairJudge },
    });
    const report = await run();
    const aided = llm.askedOf('writer').filter(({ tools }) => tools);
    expect(aided).toHaveLength(4);
    expect(new Set(aided.map(({ request }) => request.body)).size).toBe(2);
    expect(aided[0].tools).toMatchObject([{ function: { name: 'search', parameters: { required: ['objective'] } } }]);
    expect(aided[0].request.body).not.toContain('answer0');
    expect(llm.asked.map(({ request }) => request.body).join()).not.toMatch(/zebrafind|yakfind|no-search/);
    expect(valuesOf(report, 'yakfind')).toMatchObject({
      accuracy: 1,
      search_calls: 1,
      model_tokens: 220,
      search_cost_usd: 0.005,
    });
    expect(valuesOf(report, 'yakfind').task_seconds).toBeGreaterThan(0);
    expect(valuesOf(report, 'no-search')).toMatchObject({ accuracy: 0, search_calls: 0, model_tokens: 110 });
    const { facts, detail } = (await stored()).find(({ provider }) => provider === 'yakfind');
    expect(detail.agent.transcript.map(({ kind }) => kind)).toEqual(['model', 'search', 'model']);
    expect(facts.latenciesMs).toEqual([detail.agent.transcript[1].latency_ms]);
  });

  it('counts parallel calls against the limit, and then must answer', async () => {
    const { run, search, llm } = await agentBench({
      settings: { max_tool_calls: 3 },
      models: { writer: (turn) => (turn.tools ? searches('question 0', 'question 0') : reader(turn)) },
    });
    expect(valuesOf(await run(), 'alpha')).toMatchObject({ accuracy: 1, search_calls: 3 });
    expect(search.requests).toHaveLength(3);
    expect(llm.asked.at(-1).toolResults.at(-1)).toContain('No tool calls are left');
  });

  it('warns when the agent answers without searching, and blames no provider for it', async () => {
    const { run } = await agentBench({ models: { writer: () => 'A guess.' } });
    const report = await run();
    expect(codesOf(report)).toContain('agent_did_not_search');
    expect(report.misses[0]).toMatchObject({ provider_faults: 0, causes: { unknown: report.misses[0].misses } });
  });

  it('fails an agent that never answers, even if all its calls are malformed', async () => {
    const calls = [
      { name: 'browse', input: {} },
      { name: 'search', input: '{"objective": ' },
    ];
    const { run, search, llm } = await agentBench({
      settings: { max_tool_calls: 4 },
      models: { writer: () => ({ calls }) },
    });
    expect(providerIn(await run(), 'alpha').metrics.accuracy).toMatchObject({ value: 0, n: 1 });
    expect([search.requests.length, llm.asked.length]).toEqual([0, 3]);
  });

  it("shows a failed search as a failure without the provider's words, and counts it", async () => {
    const { run, llm } = await agentBench({
      providers: ['flaky', 'down'],
      find: (request, response) =>
        request.path === '/down' || numberOf(request) === 7
          ? send(response, 500, { error: 'zebrafind broke' })
          : results(0),
      models: { writer: (turn) => (turn.toolResults.length > 0 ? reader(turn) : searches('try 7', 'try 0')) },
    });
    const report = await run();
    expect(valuesOf(report, 'flaky')).toMatchObject({ accuracy: 1, search_calls: 2, failed_search_calls: 1 });
    expect(providerIn(report, 'down').trials.error).toBe(1);
    expect(llm.asked.at(-1).toolResults[0]).toContain('The search failed');
    expect(llm.requests.map(({ body }) => body).join()).not.toContain('zebrafind');
  });

  it('resumes a killed run in mid-conversation, repeating no finished call', async () => {
    let hang = true;
    const writer = (turn) => {
      const done = turn.toolResults.length;
      return done < 2 ? searches(`try ${done}`) : hang ? new Promise(() => {}) : reader(turn);
    };
    const { start, json, search, llm } = await agentBench({ models: { writer } });
    const { child, done } = start(['run', '--yes']);
    await until(() => llm.asked.length === 3);
    child.kill('SIGKILL');
    await done;
    hang = false;
    expect(valuesOf(await json(['run', '--yes']), 'alpha')).toMatchObject({
      accuracy: 1,
      search_calls: 2,
      model_tokens: 330,
    });
    expect(llm.asked.map(({ toolResults }) => toolResults.length)).toEqual([0, 1, 2, 2]);
    expect(search.requests).toHaveLength(2);
  });

  it('only judges again in a rescore, whatever the answering model is now', async () => {
    const models = { writer: searcher, referee: fairJudge };
    const { run, rescore, change, search, llm } = await agentBench({ models });
    const first = await run();
    const same = await rescore();
    expect([same.run.series, same.providers]).toEqual([first.run.series, first.providers]);
    models.harsh = () => grade('INCORRECT');
    change({ models: { answer: 'anthropic:needs-a-key', judge: llm.model('harsh') } });
    expect(valuesOf(await rescore(), 'alpha')).toMatchObject({ accuracy: 0, search_calls: 1, model_tokens: 220 });
    expect([search.requests.length, llm.askedOf('writer').length]).toEqual([1, 2]);
  });
});

describe("the user's own agent", () => {
  const own = (source, more = {}) =>
    agentBench({
      models: {},
      files: { 'agent.ts': source },
      settings: { agent: 'agent.ts', max_tool_calls: 2 },
      ...more,
    });

  it('gets the query and a limited search function, and is not run again to be judged', async () => {
    const { run, rescore, search, path } = await own(`
      import { appendFileSync } from 'node:fs';
      export default async (query: string, search) => {
        appendFileSync(new URL('ran.txt', import.meta.url), query);
        const [first, , third] = await Promise.allSettled([search(query), search(query), search(query)]);
        return { answer: third.status === 'rejected' ? first.value[1].text : 'no limit', usd: 0.5, tokens: 7 };
      };`);
    const expected = { accuracy: 1, search_calls: 2, model_tokens: 7, total_cost_usd: 0.51 };
    expect(valuesOf(await run(), 'alpha')).toMatchObject(expected);
    expect(valuesOf(await rescore(), 'alpha')).toMatchObject(expected);
    expect([search.requests.length, readFileSync(path('ran.txt'), 'utf8')]).toEqual([2, 'question 0']);
  });

  it("tells its own fault from the provider's, and has an unknown cost unless it says", async () => {
    const { run } = await own(
      `export default async (query, search) => {
        const hits = await search(query);
        if (query.endsWith('1')) throw new Error('a bug of mine');
        return hits[1].text;
      };`,
      {
        queries: numberedQueries(3),
        find: (request, response) => (numberOf(request) === 2 ? send(response, 500, {}) : results(numberOf(request))),
      },
    );
    const report = await run();
    expect(providerIn(report, 'alpha').trials).toMatchObject({ answered: 1, ungraded: 1, error: 1 });
    expect(valuesOf(report, 'alpha')).toMatchObject({ accuracy: 0.5, total_cost_usd: null });
    expect(report.warnings[0].message).toContain('a bug of mine');
  });

  it('stays pending on a refused key, although the agent swallows the failure', async () => {
    const { run } = await own(`export default (query, search) => search(query).catch(() => 'a guess');`, {
      find: (_, response) => send(response, 401, {}),
    });
    expect(providerIn(await run(), 'alpha').trials.pending).toBe(1);
  });

  it('is refused before any search if it exports no function', async () => {
    const { run, search } = await own('export default 3;');
    await expect(run()).rejects.toThrow(/agent\.ts is not a function/);
    expect(search.requests).toEqual([]);
  });
});
