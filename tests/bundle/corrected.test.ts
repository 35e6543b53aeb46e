import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { verifyBundle } from '../../src/bundle/verify.js';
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

it('a new bundle with another pick is tampered with', async () => {
  const bundle = await (await finished('retrieval')).author.export();
  expect(await verifyBundle(bundle)).toMatchObject({ faults: [], corrected: [] });
  expect(await faultsOf(forged(bundle, otherPick))).toContain('pick is "another"');
});
