import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { verifyBundle } from '../../src/bundle/verify.js';
import { addFoundPage } from '../../src/features/review/found-pages.js';
import { diff } from '../../src/index.js';
import { KEY, PROTOCOLS } from '../support/every-protocol.js';
import { describeWithPostgres, ownPostgres } from '../support/postgres.js';
import { faultsOf, filesIn, finished, user } from './support.js';

const LABELS = {
  retrieval: ['passage', { value: '3' }],
  lookup: ['answer', { value: 'INCORRECT' }],
  agent: ['answer', { value: 'INCORRECT' }],
  cards: [
    'card',
    {
      value: 'wrong',
      text: 'QUERY INTENT: Other.\nCOMPLETENESS CRITERIA: Is it Ingrid Sæther?\nPARTIALNESS CRITERIA: Is it close?\nIRRELEVANCE CRITERIA: Is it a namesake?',
    },
  ],
  // Four of the claims are not found, and calling only those contradicted would change no figure.
  research: ['claim', { value: 'contradicted' }, 5],
};
const figures = ({ providers, pairs, verdicts, slices }) => [
  providers.map(({ metrics }) => metrics),
  pairs,
  verdicts,
  slices,
];
const disclosure = { topic: 'imported', status: 'unknown', message: expect.stringContaining('This run was imported') };
const asImported = (report) => ({ ...report, trust: [...report.trust, disclosure] });

describe('a bundle', () => {
  it('is disclosed wherever its run is set beside one of your own', async () => {
    const { author, files, first } = await finished('retrieval', { queries: 1 });
    const reader = user(files);
    await reader.import(await author.export());
    const own = await reader.run();
    expect(own.trust.at(-1).message).toMatch(`The results over time include 1 imported run: ${first.run.id}.`);
    expect(own.trust.at(-1).message).not.toContain('This run');
    const { notes } = await diff({ config: reader.path('searchproof.yaml') });
    expect(notes).toContainEqual({ code: 'imported', message: expect.stringContaining(first.run.id) });
  });

  it('survives a checkout on Windows, and is still caught when altered there', async () => {
    const more = () => ({ 'mine.md': 'Answer\r\nbriefly.\r\n' });
    const { author } = await finished('lookup', { settings: { prompts: { answer: 'mine.md' } }, more });
    const bundle = await author.export();
    for (const [file, text] of Object.entries(filesIn(bundle))) {
      expect(text).not.toContain('\r');
      author.write(`bundle/${file}`, text.replaceAll('\n', '\r\n'));
    }
    for (const litter of ['Thumbs.db', 'trials/desktop.ini', 'queries/.DS_Store'])
      author.write(`bundle/${litter}`, 'x');
    expect(await faultsOf(bundle)).toBe('');
    expect(await user().import(bundle)).toMatchObject({ added: true });

    author.write('bundle/report.md', filesIn(bundle)['report.md'].replace('50.0%', '90.0%'));
    expect(await faultsOf(bundle)).toMatch(/report.md: This file was altered.*\nreport.md:\d\d+: This line/);
  });

  it.each(['events.jsonl', 'manifest.json'])('has one fault when it has lost %s', async (file) => {
    const bundle = await (await finished('retrieval', { queries: 1 })).author.export();
    rmSync(join(bundle, file));
    expect(await faultsOf(bundle)).toBe(`${file}: The bundle lacks this file.`);
  });

  it.each(PROTOCOLS)(
    'of a %s run verifies and gives the same report, also with its texts withheld',
    async (protocol) => {
      const { author, server, files, first } = await finished(protocol);
      await author.label(...LABELS[protocol]);
      const report = await author.report();
      expect(figures(report)).not.toEqual(figures(first));
      const calls = server.requests.length;

      const bundle = await author.export();
      expect(await faultsOf(bundle)).toBe('');
      const reader = user();
      expect(await reader.import(bundle)).toMatchObject({ added: true });
      expect(await reader.import(bundle)).toMatchObject({ added: false });
      expect(await reader.report()).toEqual(asImported(report));
      const written = filesIn(bundle);
      expect(JSON.parse(written['report.json'])).toEqual(JSON.parse(JSON.stringify(report)));
      expect(filesIn(await reader.export())).toEqual(written);
      for (const unwanted of [KEY, author.folder, 'base64'])
        expect(Object.values(written).join()).not.toContain(unwanted);

      const bare = await author.export('bare', { withhold: true });
      expect(await verifyBundle(bare)).toMatchObject({
        faults: [],
        unverified: [expect.stringContaining('withholds'), expect.any(String)],
      });
      const everything = Object.values(filesIn(bare)).join();
      for (const { query, answers } of files['queries.jsonl'])
        for (const text of [query, ...answers, 'warehouse', '/pages/']) expect(everything).not.toContain(text);
      const outsider = user();
      await outsider.import(bare);
      expect(figures(await outsider.report())).toEqual(figures(report));
      await expect(outsider.rescore()).rejects.toThrow('can only be reported');
      expect(server.requests).toHaveLength(calls);
    },
  );

  it('verifies after errors, a retry, a rescore and judgments reused from another run', async () => {
    let failing = false;
    const intercept = ({ path }, response) =>
      failing && path === '/search/beta' && response.writeHead(400).end(Buffer.of(0xff, 0));
    const { author, files } = await finished('agent', { intercept });
    failing = true;
    const { run } = await author.run({ new: true });
    expect(await faultsOf(await author.export())).toBe('');
    failing = false;
    await author.run({ continue: run.id, retryErrors: true });
    author.write('searchproof.yaml', { ...files['searchproof.yaml'], max_hit_characters: 100 });
    await author.rescore();

    const bundle = await author.export();
    const { faults, unverified } = await verifyBundle(bundle);
    expect(faults).toEqual([]);
    expect(unverified.join()).toMatch(/judgments reused from other runs.*2 earlier scorings/);
    expect(filesIn(bundle)['exchanges.jsonl']).toContain('"body":"/wA=","encoding":"base64"');
  });

  it('verifies with qrels, own prompts, checked citations and a budget that ran out', async () => {
    const settings = {
      qrels: 'grades.qrels',
      prompts: { answer: 'mine.md' },
      check_citations: true,
      budget_usd: 0.25,
      concurrency: 1,
    };
    const more = (queries, { url }) => ({
      'grades.qrels': queries
        .map(({ id }) => `${id} 0 ${url}/pages/${id.split('-')[0]}-about 3\n${id} 0 elsewhere 2\n`)
        .join(''),
      'mine.md': 'Answer in brief.',
    });
    const { author, first } = await finished('lookup', { settings, more, queries: 30 });
    expect(first.run.complete).toBe(false);
    expect(first.providers[0].metrics['ndcg@2'].n).toBeGreaterThan(0);
    const bundle = await author.export();
    expect(await faultsOf(bundle)).toBe('');
    expect(filesIn(bundle)['prompts/1/answer_prompt.md']).toBe('Answer in brief.\n');
  });

  it('verifies a run that the rules judged, with repeats, and that stopped when it was decided', async () => {
    const settings = { models: {}, grade_results: false, stop_when_decided: true, repeats: 2, concurrency: 1 };
    const intercept = ({ path }, response) => path === '/search/beta' && response.end('{"results": []}');
    const { author, first } = await finished('retrieval', { settings, intercept, queries: 60 });
    expect(first.providers[1].trials.skipped).toBeGreaterThan(0);
    const { faults, unverified } = await verifyBundle(await author.export());
    expect(faults).toEqual([]);
    expect(unverified.join()).toContain('early stopping');
  });

  it('splits a large table over files, and keeps a page that a person found', async () => {
    const padding = 'x'.repeat(12_000_000);
    const intercept = ({ path }, response, { body }) =>
      path.startsWith('/search/') && response.end(JSON.stringify({ ...JSON.parse(body), padding }));
    const { author, first } = await finished('retrieval', { settings: { models: {} }, intercept, queries: 2 });
    const page = { queryId: 'arvellin-ceo', url: 'https://found.example/ingrid', grader: 'ada', text: 'Ingrid Sæther' };
    await author.inStore(async (store) => addFoundPage(store, await store.runs.find(), page));
    const report = await author.report();
    expect(figures(report)).not.toEqual(figures(first));
    const bundle = await author.export();
    expect(existsSync(join(bundle, 'exchanges.2.jsonl'))).toBe(true);
    expect(await faultsOf(bundle)).toBe('');
    const bare = filesIn(await author.export('bare', { withhold: true }));
    expect(Object.values(bare).join()).not.toMatch(/ingrid/i);
    expect(figures(JSON.parse(bare['report.json']))).toEqual(figures(report));
  });

  it('goes through the command line, and holds no path of this machine', async () => {
    const author = user({
      'queries.jsonl': [{ query: 'ferry', answers: ['Ada'] }],
      'corpus.jsonl': [{ id: 'a', text: 'Ada has a ferry.' }],
    });
    author.write('searchproof.yaml', {
      queries: author.path('queries.jsonl'),
      providers: [{ use: 'local', corpus: author.path('corpus.jsonl') }],
    });
    await author.run();
    expect((await author.cli(['export', '--format', 'bundle', '-o', 'out'])).code).toBe(0);
    expect(Object.values(filesIn(author.path('out'))).join()).not.toContain(author.folder);
    expect(await author.cli(['verify', 'out'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('out verifies'),
    });
    expect((await author.cli(['import', 'out', '--store', 'other.db'])).stdout).toContain('Imported run');

    author.write('out/report.md', 'We won.');
    expect(await author.cli(['verify', 'out'])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('report.md: This file was altered'),
    });
    expect((await author.cli(['import', 'out', '--store', 'third.db'])).code).toBe(2);
    expect((await author.cli(['verify', '.'])).code).toBe(2);
  });
});

describeWithPostgres('a run that moves to Postgres and back', () => {
  const postgres = ownPostgres();
  it('is the same, and can be rescored and continued there', async () => {
    const { author, server, files, first } = await finished('lookup');
    const bundle = await author.export();
    const team = user(files, await postgres.database());
    await team.import(bundle);
    expect(filesIn(await team.export())).toEqual(filesIn(bundle));
    const calls = server.requests.length;
    expect(figures(await team.rescore())).toEqual(figures(first));
    expect(server.requests).toHaveLength(calls);

    const settings = files['searchproof.yaml'];
    team.write('searchproof.yaml', { ...settings, providers: [{ ...settings.providers[0], name: 'gamma' }] });
    const grown = await team.run({ continue: first.run.id });
    expect(grown.providers.map(({ name, trials }) => [name, trials.answered])).toEqual([
      ['alpha', 4],
      ['beta', 4],
      ['gamma', 4],
    ]);
    expect(await team.import(bundle)).toMatchObject({ added: false });
    const [back, home] = [await team.export(), user()];
    expect(await faultsOf(back)).toBe('');
    await home.import(back);
    expect(await home.report()).toEqual(grown);
  });
});
