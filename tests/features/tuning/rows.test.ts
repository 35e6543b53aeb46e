import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { exportBundle } from '../../../src/bundle/export.js';
import { run, tune } from '../../../src/index.js';
import { loadConfig } from '../../../src/protocols/composed.js';
import { renderReport } from '../../../src/protocols/render.js';
import { faultsOf } from '../../bundle/support.js';
import { bench, fairJudge, reader, searcher, valuesOf } from '../../support/model-run.js';
import { project } from '../../support/project.js';
import { httpProvider, numberedQueries } from '../../support/server.js';

const ROOT = join(import.meta.dirname, '../../..');

async function faultsIn(folder) {
  await folder.inStore((store, latest) => exportBundle(store, latest, folder.path('bundle')));
  return faultsOf(folder.path('bundle'));
}

describe('try', () => {
  it('makes a named row of each combination', async () => {
    const grid = { max_tool_calls: [1, 25], mode: ['fast', 'auto'], 'params.contents.text': [true] };
    const { providers } = await loadConfig({ settings: { providers: [{ use: 'exa', params: { a: 1 }, try: grid }] } });
    expect(providers.map(({ spec }) => spec.name)).toEqual([
      'exa:fast/max_tool_calls=1/text=true',
      'exa:auto/max_tool_calls=1/text=true',
      'exa:fast/max_tool_calls=25/text=true',
      'exa:auto/max_tool_calls=25/text=true',
    ]);
    expect(providers[3].spec).toMatchObject({
      mode: 'auto',
      max_tool_calls: 25,
      params: { a: 1, contents: { text: true } },
    });
  });

  const fifty = Array.from({ length: 50 }, (_, at) => at + 1);
  it.each([
    [{ use: 'exa', try: { result: [1, 2] } }, /"result" cannot be tried.*"results"/s],
    [{ use: 'exa', try: { mode: ['fast', 'quick'] } }, /"exa" has no mode "quick"/],
    [{ use: 'exa', try: { results: [5, 5] } }, /"results" lists a value twice/],
    [{ use: 'exa', try: { results: [] } }, /"results" has 0 values/],
    [{ use: 'exa', try: { tools: ['search', 'fetch'] } }, /is a list of its own/],
    [{ use: 'exa', try: { results: fifty, read_results: fifty } }, /50 × 50 = 2,500 setups/],
    [{ use: 'exa', try: { max_tool_calls: [1, 5] } }, /"max_tool_calls" means nothing in this retrieval run/],
    [{ use: 'exa', read_results: 3 }, /"read_results" means nothing in this retrieval run/],
    [{ use: 'local', corpus: 'x', try: { params: { a: [1, 2] } } }, /"params" means nothing for "local"/],
    [{ use: 'no-search', try: { results: [1, 2] } }, /"results" means nothing for "no-search"/],
  ])('refuses %j', async (row, message) => {
    const settings = { protocol: 'retrieval', providers: [row] };
    const store = project().path('store.db');
    await expect(run({ settings, store, queries: numberedQueries(2), dryRun: true })).rejects.toThrow(message);
  });

  it('is written by init for the vendors whose keys it finds', async () => {
    const user = project({}, { EXA_API_KEY: 'a-key-for-exa', SERPER_API_KEY: 'a-key-for-serper' });
    expect((await user.cli(['init', '--tune'])).stdout).toContain('searchproof tune FILE');
    const names = (await loadConfig({ config: user.path('searchproof.yaml') })).providers.map(({ spec }) => spec.name);
    expect(names).toEqual(expect.arrayContaining(['serper/results=5', expect.stringMatching(/^exa:\S+\/results=10$/)]));
  });

  it('gives what the guide shows, with no key', async () => {
    const config = join(ROOT, 'examples/tune/searchproof.yaml');
    const { stdout } = await project().cli(['tune', '--yes', '-c', config, '--store', 'store.db']);
    const [, shown] = readFileSync(join(ROOT, 'docs/jobs/tune.md'), 'utf8').match(/```text\n(.*?)\n```/s);
    const steady = (text) => text.replace(/run \d+-\w+|[\d.]+ ms|Usual wait|Slowest 5%/g, '').replace(/\s+/g, ' ');
    expect(steady(stdout)).toContain(steady(shown));
  });
});

describe("a row's own settings", () => {
  it('set how many results it is asked for, and the headline reaches as deep as any row', async () => {
    const folder = await bench({ models: {}, settings: () => ({ results: 1 }) });
    folder.change({
      providers: [httpProvider('usual', folder.search), httpProvider('deep', folder.search, { results: 2 })],
    });
    const report = await folder.run();
    expect(report.run.headline).toBe('ar@2');
    expect(['usual', 'deep'].map((name) => valuesOf(report, name)['ar@2'])).toEqual([0, 1]);
    expect(await renderReport(report, 'text')).toMatch(
      /What differs between the rows\nProvider +results\ndeep +2\nusual +1/,
    );
    expect(await faultsIn(folder)).toBe('');
  });

  it('set how deep the table of graded results reaches', async () => {
    const folder = await bench({ models: {}, settings: () => ({ results: 1, grade_results: true }) });
    folder.change({
      providers: [httpProvider('usual', folder.search), httpProvider('deep', folder.search, { results: 2 })],
    });
    const text = await renderReport(await folder.run(), 'md');
    expect(text).toContain('| Provider | Hit@2 | Precision@2 | Recall@2 | nDCG@2 | MRR |');
    expect(text).toContain('the top 2 of deep and usual');
  });

  it('set what is read and who answers, also in a rescore and a bundle', async () => {
    const folder = await bench({ models: { writer: reader, mute: () => 'No idea.', referee: fairJudge } });
    const { llm, search } = folder;
    const models = { answer: llm.model('writer'), judge: llm.model('referee') };
    const rows = {
      usual: {},
      hasty: { read_results: 1 },
      mute: { answer_model: llm.model('mute', { api_key: 'row-key-123456' }) },
    };
    folder.change({ models, providers: Object.entries(rows).map(([name, own]) => httpProvider(name, search, own)) });
    const accuracies = (report) => Object.keys(rows).map((name) => valuesOf(report, name).accuracy);
    expect(accuracies(await folder.run())).toEqual([1, 0, 0]);
    const calls = llm.asked.length;
    expect(accuracies(await folder.rescore())).toEqual([1, 0, 0]);
    expect(llm.asked).toHaveLength(calls);
    expect(await faultsIn(folder)).toBe('');
    expect(folder.filesWith('row-key-123456')).toEqual(['searchproof.yaml']);

    folder.change({ models });
    await expect(folder.rescore()).rejects.toThrow(/"mute" answered with its own openai-compatible:mute/);
  });

  it("set an agent's calls, tools and model", async () => {
    const eager = (turn) =>
      turn.toolResults.length < 3 ? { calls: [{ name: 'search', input: { objective: 'question 1' } }] } : 'Done.';
    const folder = await bench({ models: { writer: searcher, eager } });
    const own = {
      answer_model: folder.llm.model('eager'),
      tools: ['fetch', 'search'],
      try: { max_tool_calls: [1, 5] },
    };
    folder.change({
      protocol: 'agent',
      models: { answer: folder.llm.model('writer') },
      providers: [httpProvider('usual', folder.search), httpProvider('own', folder.search, own)],
    });
    const report = await folder.run();
    expect(report.providers.map(({ name, metrics }) => [name, metrics.search_calls.value])).toEqual([
      ['own/max_tool_calls=1', 1],
      ['own/max_tool_calls=5', 3],
      ['usual', 1],
    ]);
    expect(['eager', 'writer'].map((model) => folder.llm.askedOf(model)[0].tools.length)).toEqual([2, 1]);
    await folder.rescore();
    expect(await faultsIn(folder)).toBe('');
  });
});

it.each([
  ['lookup', reader, 60],
  ['agent', searcher, 90],
])(
  'tunes a model under %s within a budget, with a judge, and its bundle verifies',
  async (protocol, writer, searches) => {
    const folder = await bench({ queries: numberedQueries(60), models: { writer, referee: fairJudge } });
    const priced = (name) => folder.llm.model(name, { usd_per_1m_input: 1, usd_per_1m_output: 1 });
    folder.change({
      protocol,
      budget_usd: 5,
      models: { answer: priced('writer'), judge: priced('referee') },
      providers: [httpProvider('ours', folder.search, { usd_per_1k: 5, try: { read_results: [1, 2] } })],
    });
    const { report } = await tune({ config: folder.path('searchproof.yaml'), approve: () => true });
    expect(report.tuning.confirmed).toMatchObject({ name: 'ours/read_results=2', value: 1, n: 30 });
    expect(report.tuning.worth).toMatchObject([{ setting: 'read_results', value: 1 }]);
    expect(folder.search.requests).toHaveLength(searches);
    expect(await faultsIn(folder)).toBe('');
  },
);
