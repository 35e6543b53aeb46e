import { existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { providerIn } from '../support/project.js';
import { faultsOf, filesIn, finished, forged, json, rows, user } from './support.js';

const first = (test, edit) => rows((all) => edit(all.find(test)));
const ofPurpose = (purpose, edit) =>
  first((row) => row.purpose === purpose && row.queryId === 'arvellin-ceo' && row.provider !== 'beta', edit);
const replace =
  (from, to) =>
  ({ attempt: { reply } }) => {
    reply.body = reply.body.replaceAll(from, to);
  };

describe('verify', () => {
  it('names what was altered, although the hashes were put right', async () => {
    const bundle = await (await finished('lookup')).author.export();
    const trial = (edit) => first(({ score }) => score === 0, edit);
    const cases = [
      [
        'report.json',
        json((it) => Object.assign(it.providers[1].metrics.accuracy, { value: 0.9 })),
        /report.json: providers\[beta\].metrics.accuracy.value is 0.9, but the trials give 0.5/,
      ],
      ['report.json', json((it) => it.warnings.pop()), /report.json: warnings\[\d\] is missing/],
      ['report.md', (text) => text.replace('50.0%', '90.0%'), /report.md:\d+: This line should read/],
      ['prompts/1/judge_prompt.md', () => 'Be fair.', /judge_prompt.md:1/],
      [
        'trials/1.jsonl',
        trial((it) => Object.assign(it, { score: 1 })),
        /trials\/1.jsonl:\d+: Query ".*", beta: score is 1, but the evidence gives 0/,
      ],
      ['trials/1.jsonl', trial((it) => Object.assign(it.facts.spend, { answerUsd: 0 })), /facts.spend.answerUsd is 0/],
      ['trials/1.jsonl', rows((all) => all.pop()), /complete, but lacks this trial/],
      [
        'exchanges.jsonl',
        ofPurpose('search', replace('Ingrid', 'Astrid')),
        /"arvellin-ceo", alpha: hits\[1\].text is .* See exchanges.jsonl:\d+/,
      ],
      [
        'exchanges.jsonl',
        ofPurpose('search', (it) => Object.assign(it.attempt, { latencyMs: 0 })),
        /facts.latenciesMs\[0\]/,
      ],
      ['exchanges.jsonl', ofPurpose('answer', replace('Ingrid', 'Astrid')), /"arvellin-ceo", alpha/],
      ['exchanges.jsonl', ofPurpose('judge', replace('CORRECT', 'X')), /judgments.jsonl:\d+: No judge's reply/],
      [
        'exchanges.jsonl',
        ofPurpose('judge', (it) => Object.assign(it, { costUsd: 0 })),
        /exchanges.jsonl:\d+: costUsd is 0/,
      ],
      [
        'judgments.jsonl',
        first(
          ({ label }) => label.value === 'INCORRECT',
          ({ label }) => Object.assign(label, { value: 'CORRECT' }),
        ),
        /judgments.jsonl:\d+/,
      ],
      [
        'run.json',
        json((it) => Object.assign(it.scorings[0].providers[0].configuration, { name: 'other' })),
        /run.json: The run cannot be replayed/,
      ],
      ['run.json', json((it) => it.run.design.queryIds.pop()), /no part of the run/],
      ['run.json', json((it) => Object.assign(it.scorings[0].providers[0].price, { usdPer1k: 1 })), /spend.searchUsd/],
      [
        Object.keys(filesIn(bundle)).find((name) => name.startsWith('queries/')),
        (text) => text.replace('Ingrid', 'Astrid'),
        /queries were altered/,
      ],
    ];
    for (const [file, change, fault] of cases)
      expect(await faultsOf(forged(bundle, { [file]: change }))).toMatch(fault);
    const lastBit = json((it) => Object.assign(it.providers[1].metrics.accuracy, { value: 0.5 + 1e-15 }));
    expect(await faultsOf(forged(bundle, { 'report.json': lastBit }))).toBe('');
  });

  it('runs the built-in agent again, and catches a record that its calls do not bear out', async () => {
    const bundle = await (await finished('agent', { queries: 1 })).author.export();
    const quicker = rows(([{ detail, facts }]) => {
      detail.agent.taskMs = 0;
      facts.measures.task_seconds = 0;
    });
    expect(await faultsOf(forged(bundle, { 'trials/1.jsonl': quicker }))).toContain('agent.taskMs is 0');
  });

  it('gives findings and never crashes, whatever stands in place of a value', async () => {
    const bundle = await (await finished('retrieval', { queries: 1 })).author.export();
    const file = fc.constantFrom('run.json', 'trials/1.jsonl', 'exchanges.jsonl', 'judgments.jsonl');
    const odd = fc.constantFrom(
      'null',
      '-1',
      '1e300',
      '"__proto__"',
      '"\\u0000"',
      '[]',
      '{}',
      `${'['.repeat(9999)}${']'.repeat(9999)}`,
    );
    const holds = async (name, at, value) => {
      const change = (text) => {
        const places = [...text.matchAll(/(?<=[^\\]": ?)("(?:[^"\\]|\\.)*"|[\d.]+|null)/g)];
        const { index, 0: old } = places[at % places.length];
        return text.slice(0, index) + value + text.slice(index + old.length);
      };
      await expect(faultsOf(forged(bundle, { [name]: change }))).resolves.toBeTypeOf('string');
    };
    await fc.assert(fc.asyncProperty(file, fc.nat(), odd, holds), { seed: 7, numRuns: 60, endOnFailure: true });
  });
});

describe('a bundle from a stranger', () => {
  it('cannot reach outside its folder', async () => {
    const { author } = await finished('retrieval', { queries: 1 });
    const [bundle, reader] = [await author.export(), user()];
    const linked = forged(bundle, {});
    rmSync(join(linked, 'events.jsonl'));
    symlinkSync(join(bundle, 'events.jsonl'), join(linked, 'events.jsonl'));
    await expect(reader.import(linked)).rejects.toThrow('holds no links');
    await expect(reader.import(forged(bundle, { '../queries.jsonl': (text) => text }))).rejects.toThrow(
      'lacks this file',
    );
    const dispatch = JSON.stringify({
      runId: (await author.report()).run.id,
      scoringId: null,
      kind: 'dispatch',
      data: {},
      at: 1,
    });
    await expect(reader.import(forged(bundle, { 'events.jsonl': () => dispatch }))).rejects.toThrow('events.jsonl:1');
    expect(await reader.inStore((store) => store.runs.list())).toEqual([]);
  });

  it('starts no program, reads no variable and fetches no page, also when it is rescored', async () => {
    const { author, server, files } = await finished('research', { queries: 2 });
    author.write('mark.mjs', `(await import('node:fs')).writeFileSync(${JSON.stringify(author.path('ran'))}, '');`);
    const [own, program] = [
      { use: 'module', path: author.path('mark.mjs') },
      { use: 'mcp', command: process.execPath, args: [author.path('mark.mjs')] },
    ];
    const bundle = forged(await author.export(), {
      'exchanges.jsonl': (text) => text.replace(/^.*"step":"page .*\n/gm, ''),
      'run.json': json(({ scorings: [{ recipe, providers }] }) => {
        Object.assign(recipe.settings, { agent: own.path, guidelines: own.path });
        recipe.settings.pages.look_up_with = program;
        providers[0].configuration.notes = '${STAND_IN_KEY}';
      }),
    });
    const calls = server.requests.length;
    expect(await faultsOf(bundle)).toContain('a call that is not in the exchanges');
    const reader = user({ ...files, 'searchproof.yaml': { ...files['searchproof.yaml'], providers: [] } });
    await reader.import(bundle);
    const rescored = await reader.rescore();
    expect(providerIn(rescored, 'alpha')).toMatchObject({
      trials: { pending: 2 },
      configuration: { notes: '${STAND_IN_KEY}' },
    });
    expect(server.requests).toHaveLength(calls);

    const { author: other, first: made } = await finished('retrieval', { queries: 1 });
    const swap = json(({ scorings: [{ providers }] }) =>
      [own, program].map((it, at) =>
        Object.assign(providers[at], { configuration: { ...it, name: providers[at].name } }),
      ),
    );
    const swapped = forged(await other.export(), { 'run.json': swap });
    expect(await faultsOf(swapped)).not.toBe('');
    await reader.import(swapped);
    await reader.rescore({ run: made.run.id });
    expect(existsSync(author.path('ran'))).toBe(false);
  });

  it("keeps its judgments and its people's labels to its own run", async () => {
    const { author, files, first: fair } = await finished('lookup');
    await author.label('answer', { value: 'INCORRECT' });
    const reader = user(files);
    await reader.import(
      forged(await author.export(), { 'judgments.jsonl': (text) => text.replaceAll('"CORRECT"', '"INCORRECT"') }),
    );
    const accuracy = ({ providers }) => providers.map(({ metrics }) => metrics.accuracy.value);
    expect(accuracy(await reader.run())).toEqual(accuracy(fair));
    expect(accuracy(await reader.report(fair.run.id))).not.toEqual(accuracy(fair));
  });

  it('overwrites nothing that the store has, and leaves no part of itself behind', async () => {
    const { author, first: own } = await finished('retrieval', { queries: 1 });
    const bundle = await author.export();
    const before = filesIn(bundle);
    const zeroed = rows(([trial]) => Object.assign(trial, { score: 0 }));
    await expect(author.import(forged(bundle, { 'trials/1.jsonl': zeroed }))).rejects.toThrow('differs');

    const renamed =
      (...ids) =>
      (text) =>
        ids.reduce((rest, id) => rest.replaceAll(id, `x${id}`), text);
    const scoringId = JSON.parse(before['run.json']).scorings[0].id;
    const all = (change) =>
      Object.fromEntries(
        ['run.json', 'exchanges.jsonl', 'judgments.jsonl', 'events.jsonl'].map((file) => [file, change]),
      );
    await expect(
      author.import(forged(bundle, { ...all(renamed(own.run.id)), 'trials/1.jsonl': zeroed })),
    ).rejects.toThrow("another run's scoring");
    await expect(author.import(forged(bundle, all(renamed(own.run.id, scoringId))))).rejects.toThrow(
      "another run's exchange",
    );
    expect(await author.inStore((store) => store.runs.get(`x${own.run.id}`))).toBeUndefined();
    expect(filesIn(await author.export())).toEqual(before);
  });
});

describe('export', () => {
  it('replaces only an earlier bundle, and leaves hidden files alone', async () => {
    const { author } = await finished('retrieval', { queries: 1 });
    author.write('notes/plan.md', 'Mine.');
    await expect(author.export('notes')).rejects.toThrow('not a bundle');
    await expect(author.export('notes/plan.md')).rejects.toThrow('Name a folder');
    expect(filesIn(author.path('notes'))).toEqual({ 'plan.md': 'Mine.' });

    author.write('bundle/.git/HEAD', 'main');
    const bundle = await author.export();
    await author.export('bundle', { withhold: true });
    expect(existsSync(join(bundle, 'prompts'))).toBe(false);
    expect(readFileSync(join(bundle, '.git/HEAD'), 'utf8')).toBe('main');
    author.write('bundle/README.md', 'Mine.');
    await expect(author.export()).rejects.toThrow('README.md');
    expect(await faultsOf(bundle)).toContain('README.md: This file was added');
  });
});
