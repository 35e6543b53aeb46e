import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { exportBundle } from '../../src/bundle/export.js';
import { verifyBundle } from '../../src/bundle/verify.js';
import { CORRECTIONS } from '../../src/core/corrections.js';
import { bench } from '../support/model-run.js';
import { faultsOf, finished, forged, json, rows, user } from './support.js';

function released(protocol) {
  const reader = user();
  cpSync(join(import.meta.dirname, '../fixtures/v1', protocol), reader.path('bundle'), { recursive: true });
  return { reader, bundle: reader.path('bundle') };
}

const otherPick = {
  'report.json': json((report) => {
    report.verdicts[0].pick = 'another';
  }),
};

describe('a bundle from before a rule was corrected', () => {
  it('verifies, and is shown with both results', async () => {
    const { reader, bundle } = released('retrieval');
    const { code, stdout } = await reader.cli(['verify', forged(bundle, otherPick)]);
    expect(code).toBe(0);
    expect(stdout.replace(/\s+/g, ' ')).toMatch(/was corrected.*pick is "another", but the rule now gives/);
  });

  it('is still caught with an altered figure, trial or reply', async () => {
    const { bundle } = released('retrieval');
    const figure = json((report) => {
      report.providers[0].metrics.total_cost_usd.value = 123;
    });
    const score = rows(([trial]) => {
      trial.score = 1 - trial.score;
    });
    const time = rows((exchanges) => {
      for (const { attempt } of exchanges) attempt.latencyMs += 1;
    });
    expect(await faultsOf(forged(bundle, { 'report.json': figure }))).toContain('total_cost_usd');
    expect(await faultsOf(forged(bundle, { 'trials/1.jsonl': score }))).toContain('score is');
    expect(await faultsOf(forged(bundle, { 'exchanges.jsonl': time }))).toContain('latenciesMs');
  });
});

it('a pass that 0.1.0 gave without checking answer_must_contain is no tampering', async () => {
  const queries = [{ id: 'a', query: 'question 1', answers: ['Belgium'], answer_must_contain: ['the year'] }];
  const world = await bench({ queries, providers: ['alpha'], models: { writer: () => 'Belgium' } });
  await world.run();
  await world.inStore((store, latest) => exportBundle(store, latest, world.path('bundle')));
  const asReleased = rows(([{ facts, detail }]) => {
    delete facts.range;
    delete facts.judged[0].queued;
    detail.answerReason = detail.answerReason.replace(/ The rules cannot check.*/, '');
  });
  const older = json(({ scorings }) => delete scorings[0].corrections);
  const faults = (changes) => faultsOf(forged(world.path('bundle'), { 'trials/1.jsonl': asReleased, ...changes }));
  expect(await faults({})).toContain('trials/1.jsonl');
  expect(await faults({ 'run.json': older })).not.toContain('trials/1.jsonl');
});

it('a new bundle with another pick is tampered with', async () => {
  const bundle = await (await finished('retrieval')).author.export();
  expect(await verifyBundle(bundle)).toMatchObject({ faults: [], corrected: [] });
  expect(await faultsOf(forged(bundle, otherPick))).toContain('pick is "another"');

  const disguised = forged(bundle, {
    ...otherPick,
    'run.json': json(({ scorings }) => delete scorings[0].corrections),
  });
  const manifest = join(disguised, 'manifest.json');
  writeFileSync(manifest, json((stated) => delete stated.corrections)(readFileSync(manifest, 'utf8')));
  expect(await faultsOf(disguised)).toContain('pick is "another"');
});

describe('a later correction', () => {
  /** A bundle of today, as a version with this further correction sees it. */
  async function later(protocol, correction) {
    const bundle = await (await finished(protocol)).author.export();
    CORRECTIONS.push({ now: 'It is right now.', report: /./, ...correction });
    onTestFinished(() => void CORRECTIONS.pop());
    return bundle;
  }
  const editing = (edit) => ({ 'trials/1.jsonl': rows(([trial]) => edit(trial)) });

  it('explains another score in the trials that it names, and nothing else', async () => {
    let named = true;
    const bundle = await later('retrieval', { trials: { paths: /^score$/, when: () => named } });
    const rescored = forged(
      bundle,
      editing((trial) => Object.assign(trial, { score: 0.5 })),
    );
    const { faults, corrected } = await verifyBundle(rescored);
    expect(faults).toEqual([]);
    expect(corrected[0].changes[0]).toMatch(/score is 0.5, but the rule now gives [01]/);
    expect(
      await faultsOf(
        forged(
          bundle,
          editing(({ detail }) => detail.hits.push({ ...detail.hits[0] })),
        ),
      ),
    ).toContain('hits');
    named = false;
    expect(await faultsOf(rescored)).toContain('score is 0.5');
  });

  it('explains that a model was asked something else, but not a search that is missing', async () => {
    const bundle = await later('lookup', { trials: { paths: /^$/, when: () => true, asksAnew: true } });
    const without = (purpose) => ({
      'exchanges.jsonl': rows((all) =>
        all.splice(
          all.findIndex((it) => it.purpose === purpose && it.outcome === 'ok' && it.provider !== 'no-search'),
          1,
        ),
      ),
    });
    expect(await verifyBundle(forged(bundle, without('answer')))).toMatchObject({
      faults: [],
      corrected: [{ changes: expect.arrayContaining([expect.stringContaining('asked something else')]) }],
    });
    expect(await faultsOf(forged(bundle, without('search')))).toContain('not in the exchanges');
  });

  it("explains that the judge of a report's claims was asked something else", async () => {
    const bundle = await later('research', { trials: { paths: /^$/, when: () => true, asksAnew: true } });
    const unjudged = rows((all) => all.splice(0, all.length, ...all.filter(({ kind }) => kind !== 'claim')));
    const unasked = rows((all) =>
      all.splice(0, all.length, ...all.filter((it) => !/<claim>(?!.*Australia)/s.test(JSON.stringify(it)))),
    );
    const { faults, corrected } = await verifyBundle(
      forged(bundle, { 'judgments.jsonl': unjudged, 'exchanges.jsonl': unasked }),
    );
    expect(faults).toEqual([]);
    expect(corrected[0].changes).toContainEqual(expect.stringContaining('asked something else'));
  });
});
