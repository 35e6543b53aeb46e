import { expect, test } from 'vitest';
import { exportBundle } from '../../../src/bundle/export.js';
import { run, tune } from '../../../src/index.js';
import { withStore } from '../../../src/store/store.js';
import { faultsOf } from '../../bundle/support.js';
import { grade } from '../../support/model.js';
import { bench, codesOf, fairJudge, reader, searcher, valuesOf } from '../../support/model-run.js';
import { project } from '../../support/project.js';
import { completed, serveJobs } from '../../support/research.js';
import { httpProvider, numberOf } from '../../support/server.js';
import { rows, world } from '../cards/world.js';
import { bare, byQuality, duelling } from '../compare/world.js';

const tuned = async ({ path }) => (await tune({ config: path('searchproof.yaml'), approve: () => true })).report;

async function faultsIn({ path }) {
  await withStore(path('.searchproof/store.db'), { create: false }, async (store) =>
    exportBundle(store, await store.runs.find(), path('bundle')),
  );
  return faultsOf(path('bundle'));
}

test('tunes on scoring cards', async () => {
  const levels = (name) => (name === 'yakseek' ? 'Complete' : 'Related');
  const { user } = await world({ queries: rows(60), levels });
  const report = await tuned(user);
  expect(report.run.headline).toBe('card_score');
  expect(report.tuning.confirmed).toMatchObject({ name: 'yakseek', value: 1, n: 30 });
});

test('tunes on bare questions by comparing, and counts only the meetings of the finalists', async () => {
  const says = (name, n) => `Of quality ${name[1]}, on ${n}.`;
  const folder = await duelling({ says, queries: bare(60), providers: ['p1', 'p2', 'p3'] });
  const report = await tuned(folder);
  expect(report.tuning.confirmed).toMatchObject({ name: 'p3', value: 1, n: 30 });
  expect(report.comparisons.head_to_head).toMatchObject([{ a: 'p2', b: 'p3', wins: 0, ties: 0, losses: 30 }]);
  expect(await faultsIn(folder)).toBe('');
});

test('tunes deep research', async () => {
  const vendors = await Promise.all([1, 2].map((quality) => serveJobs(() => completed(`Of quality ${quality}.`))));
  const providers = vendors.map(({ provider }, at) => ({
    ...provider,
    name: `r${at}`,
    concurrency: 30,
    rate_per_second: 1000,
  }));
  const judge = (turn) => (turn.user.includes('<output_a>') ? byQuality(turn) : grade('not_found', { not_claims: [] }));
  const report = await tuned(await duelling({ queries: bare(60), judge, settings: { providers } }));
  expect(report.run.protocol).toBe('research');
  expect(report.tuning.confirmed).toMatchObject({ name: 'r1', value: 1, n: 30 });
});

test.each([
  [undefined, reader],
  ['agent', searcher],
])(
  "rows that all name their model need no models.answer (protocol %s), and a judge's kin is named",
  async (protocol, writer) => {
    const folder = await bench({ models: { 'gpt-writer': writer, mute: () => 'No idea.', 'gpt-judge': fairJudge } });
    const { llm, search } = folder;
    const providers = ['mute', 'gpt-writer'].map((name) =>
      httpProvider(name, search, { answer_model: llm.model(name) }),
    );
    folder.change({ protocol, providers, models: { judge: llm.model('gpt-judge') } });
    const report = await folder.run();
    expect(providers.map(({ name }) => valuesOf(report, name).accuracy)).toEqual([0, 1]);
    expect(report.warnings.find(({ code }) => code === 'same_family').message).toContain('flattered for gpt-writer;');
    await folder.rescore();
    expect(await faultsIn(folder)).toBe('');

    folder.change({ protocol, providers: [...providers, httpProvider('plain', search)], models: undefined });
    await expect(folder.run()).rejects.toThrow('This needs a model that answers');
  },
);

test.each(['retrieval', 'lookup'])('under %s, a judge reads as much of a hit as its row allows', async (protocol) => {
  const text = (request) => `${'Filler. '.repeat(30)}It is answer${numberOf(request)}.`;
  const folder = await bench({
    find: (request) => ({ results: [{ url: 'https://example.com/', text: text(request) }] }),
  });
  const providers = [httpProvider('ours', folder.search, { try: { max_hit_characters: [100, 1000] } })];
  folder.change({ protocol, providers, max_hit_characters: 150 });
  const report = await folder.run();
  expect([100, 1000].map((cap) => valuesOf(report, `ours/max_hit_characters=${cap}`)['ar@1'])).toEqual([0, 1]);
  expect(await faultsIn(folder)).toBe('');
});

test('the plan of an agent on bare questions says that a judge is needed', async () => {
  const folder = await bench({
    queries: bare(2),
    models: { writer: searcher },
    settings: () => ({ protocol: 'agent' }),
  });
  expect(codesOf((await run({ config: folder.path('searchproof.yaml'), dryRun: true })).plan)).toContain(
    'nothing_gradable',
  );
});

test('a stray key compares bare questions only where there are no settings at all', async () => {
  const keys = { EXA_API_KEY: 'a-key-for-exa', SERPER_API_KEY: 'a-key-for-serper', OPENAI_API_KEY: 'a-test-key' };
  const user = project({ 'q.jsonl': bare(10) }, keys);
  const plan = () => user.json(['run', 'q.jsonl', '--dry-run']);
  const unset = await plan();
  expect([unset.protocol, unset.calls.find(({ purpose }) => purpose === 'judge').calls]).toEqual(['lookup', 20]);
  user.write('searchproof.yaml', { providers: ['exa', 'serper'] });
  const { protocol, calls } = await plan();
  expect([protocol, ...calls.map(({ purpose }) => purpose)]).toEqual(['retrieval', 'search', 'search']);
});
