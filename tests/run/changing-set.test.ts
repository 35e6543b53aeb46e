import { once } from 'node:events';
import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { verifyBundle } from '../../src/bundle/verify.js';
import { diff, report, rescore, run, trials } from '../../src/index.js';
import { progressOf } from '../../src/server/explore/progress.js';
import { Snapshots } from '../../src/server/snapshots.js';
import { bench, codesOf, fairJudge, reader, searcher, valuesOf } from '../support/model-run.js';
import { httpProvider, numberedQueries, numberOf, results, send, serve } from '../support/server.js';

const placeOf = (folder) => ({ config: folder.path('searchproof.yaml') });
const planOf = async (work, folder, more) => (await work({ ...placeOf(folder), approve: () => false, ...more })).plan;
const callsIn = ({ calls }) => Object.fromEntries(calls.map(({ purpose, calls }) => [purpose, calls]));
const priced = (llm) => {
  const model = (name) => ({ ...llm.model(name), usd_per_1m_input: 1, usd_per_1m_output: 4 });
  return { models: { answer: model('writer'), judge: model('referee') } };
};
const byRules = { models: {}, settings: () => ({ models: undefined }) };

describe('a query set that changes', () => {
  it('loses its deleted, tuning and expired rows at the next rescore, and gets them back', async () => {
    const find = (request) => results(numberOf(request), numberOf(request) >= 3);
    const folder = await bench({ ...byRules, queries: numberedQueries(10), find });
    const first = await folder.run();
    const edits = [{}, { tuning: true }, { expires: '2020-01-01' }];
    folder.write('queries.jsonl', numberedQueries(12, (i) => edits[i]).slice(1));
    expect((await planOf(rescore, folder)).warnings).toContainEqual({
      code: 'not_asked',
      message: expect.stringContaining('2 new rows'),
    });
    const second = await folder.rescore();
    expect(second.providers[0].metrics['ar@10']).toMatchObject({ value: 1, n: 7 });
    expect(second.warnings.find(({ code }) => code === 'queries_retired').message).toMatch(/^3 queries left/);
    await folder.cli(['export', '--format', 'bundle', '-o', 'bundle']);
    expect((await verifyBundle(folder.path('bundle'))).faults).toEqual([]);

    expect((await folder.run({ continue: first.run.id })).providers[0].metrics['ar@10']).toMatchObject({
      value: 1,
      n: 9,
    });
    folder.write('queries.jsonl', numberedQueries(12));
    expect((await folder.rescore()).providers[0].metrics['ar@10']).toMatchObject({ value: 0.75, n: 12 });
    expect(folder.search.requests).toHaveLength(12);

    expect((await folder.json(['runs', 'show'])).map(({ queries }) => queries)).toEqual([10, 7, 9, 12]);
    const earliest = await report({ ...placeOf(folder), run: `${first.run.id}@1` });
    expect([earliest.run.complete, valuesOf(earliest, 'alpha')['ar@10']]).toEqual([true, 0.7]);
    const compared = await diff({ ...placeOf(folder), base: 'latest@1', run: 'latest@2' });
    expect(compared.queries).toMatchObject({ shared: 7, removed: 3 });
    await expect(report({ ...placeOf(folder), run: 'latest@9' })).rejects.toThrow('has no scoring 9');
  });

  it('plans only the calls that are not yet stored, and shows what the budget has paid', async () => {
    const folder = await bench({ queries: numberedQueries(10), settings: priced });
    folder.change({ budget_usd: 5 });
    const fresh = callsIn(await planOf(run, folder));
    await folder.run();
    expect((await planOf(rescore, folder)).calls).toEqual([]);
    folder.write(
      'queries.jsonl',
      numberedQueries(10, (i) => i < 2 && { answers: ['other'] }),
    );
    const plan = await planOf(rescore, folder);
    expect(Object.keys(callsIn(plan))).toEqual(['judge']);
    expect(callsIn(plan).judge).toBeCloseTo(fresh.judge / 5);
    expect(plan.spentUsd).toBeGreaterThanOrEqual(0.05);
  });

  it('plans no judgment of hits again for another answering model', async () => {
    const folder = await bench({ queries: numberedQueries(4), settings: priced });
    const fresh = callsIn(await planOf(run, folder));
    await folder.run();
    const { models } = priced(folder.llm);
    folder.change({ models: { ...models, answer: { ...models.answer, model: 'another-writer' } } });
    const again = callsIn(await planOf(rescore, folder));
    expect(again).toEqual({ answer: 4, judge: 4 });
    expect(fresh.judge).toBeGreaterThan(4);
  });

  it.each([
    ['agents', { models: { writer: searcher, referee: fairJudge } }, { protocol: 'agent' }],
    ['a baseline', { providers: ['alpha', 'no-search'] }, {}],
    ['failed searches', { find: (_, response) => send(response, 400, {}) }, {}],
  ])('plans only the new rows of a run with %s', async (_, options, settings) => {
    const folder = await bench({ ...options, settings: (llm) => ({ ...priced(llm), ...settings }) });
    const fresh = await planOf(run, folder);
    const { id } = (await folder.run()).run;
    folder.write('queries.jsonl', numberedQueries(3));
    expect((await planOf(run, folder, { continue: id })).usd).toBeCloseTo(fresh.usd / 2, 9);
  });

  it('plans the judging of all results again when a provider joins their pool', async () => {
    const find = (request) => results(numberOf(request), request.path === '/alpha');
    const folder = await bench({ providers: ['alpha', 'beta'], models: { referee: fairJudge }, find });
    const both = callsIn(await planOf(run, folder));
    const { id } = (await folder.run({ only: ['alpha'] })).run;
    expect(callsIn(await planOf(run, folder, { continue: id }))).toEqual(both);
  });

  it('plans no stored answer again, and forgets why a run stopped once it goes on', async () => {
    const [stop, seen] = [new AbortController(), []];
    let resumed = false;
    const writer = async (turn) => {
      if (resumed) seen.push(codesOf(await report(placeOf(folder))));
      return reader(turn);
    };
    const folder = await bench({
      providers: ['alpha', 'beta'],
      queries: numberedQueries(4),
      models: { writer, referee: fairJudge },
      async find(request) {
        const waits = request.path === '/beta' && folder.search.requests.length > 2 && !stop.signal.aborted;
        if (waits) await once(stop.signal, 'abort');
        return results(numberOf(request));
      },
    });
    const onProgress = ({ providers }) => providers[0].done === 4 && stop.abort();
    expect(codesOf(await folder.run({ signal: stop.signal, onProgress }))).toContain('interrupted');
    const plan = await planOf(run, folder);
    expect([plan.trials, callsIn(plan).answer]).toEqual([3, 3]);
    resumed = true;
    await folder.run();
    expect(seen[0]).toContain('pending');
    expect(seen[0]).not.toContain('interrupted');
  });

  it('names the command that pays only for new rows, and that command does', async () => {
    const folder = await bench({ ...byRules, queries: numberedQueries(6) });
    const { id } = (await folder.run()).run;
    folder.write('queries.jsonl', numberedQueries(8));
    const { message } = (await planOf(run, folder)).warnings.find(({ code }) => code === 'already_bought');
    expect(message).toMatch(new RegExp(`6 of these 8 queries.*: searchproof run --continue ${id}$`));
    const mapped = await planOf(run, folder, { map: { answers: 'answers' } });
    expect(mapped.warnings.at(-1).message).toMatch(/ --map '?answers=answers'?$/);
    expect((await folder.run({ continue: id })).method.query_set.asked).toBe(8);
    expect(folder.search.requests).toHaveLength(8);
  });

  it('reports the last finished scoring while a later one is unfinished', async () => {
    const folder = await bench({ ...byRules, queries: numberedQueries(4) });
    await folder.run();
    expect((await folder.rescore({ signal: AbortSignal.abort() })).run).toMatchObject({ scoring: 2, complete: false });
    const shown = await report(placeOf(folder));
    expect(shown.run).toMatchObject({ scoring: 1, complete: true });
    expect(codesOf(shown)).toContain('later_scoring');
    expect((await folder.inStore(progressOf)).troubles[0]).toMatch(/the report is of scoring 1, the last finished/);
    const inApp = await folder.inStore((store, it) => new Snapshots(store).unlabelled(it));
    expect(inApp.scoring).toMatchObject({ number: 1, complete: true });
  });
});

describe('taking results away', () => {
  it('gives rows with the query, gold, tokens, costs and who decided, also as CSV', async () => {
    const folder = await bench({ queries: numberedQueries(2, () => ({ team: '=cmd()' })), settings: priced });
    await folder.run();
    const row = (await trials(placeOf(folder))).find(({ query_id }) => query_id === 'q0');
    expect(row).toMatchObject({ answers: ['answer0'], fields: { team: '=cmd()' }, decided_by: 'model' });
    expect(row.input_tokens).toBeGreaterThan(0);
    expect(row.total_cost_usd).toBeCloseTo(0.005 + row.answer_cost_usd, 12);

    const cells = parse((await folder.cli(['export', '--format', 'csv'])).stdout, { columns: true });
    expect(cells.find(({ query_id }) => query_id === 'q0')).toMatchObject({
      answers: 'answer0',
      'fields.team': "'=cmd()",
      score: '1',
    });
    expect((await folder.cli(['export', '--format', 'jsonl', '-o', 'rows.csv'])).code).toBe(2);
  });

  it('takes rows and settings in memory, and refuses an unknown option', async () => {
    const search = await serve((request) => results(numberOf(request)));
    const store = (await bench(byRules)).path('own.db');
    const options = { store, queries: numberedQueries(3), settings: { providers: [httpProvider('alpha', search)] } };
    const made = await run({ ...options, approve: () => true });
    expect(made.report.providers[0].metrics['ar@10']).toMatchObject({ value: 1, n: 3 });
    await expect(run({ ...options, dryrun: true })).rejects.toThrow(/no option "dryrun".*dryRun/);
    await expect(run({ ...options, settings: { reslts: 3 } })).rejects.toThrow(/settings: Unknown setting "reslts"/);
    await expect(run({ ...options, queries: [{ answers: ['x'] }] })).rejects.toThrow(/^rows/);
  });
});
