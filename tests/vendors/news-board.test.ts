import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { VENDOR_KINDS } from '../../src/providers/vendors/kinds.js';
import { project, providerIn } from '../support/project.js';

const inProject = (path) => join(import.meta.dirname, '../..', path);

it('the news board ranks inside its two bands, and compares across them', async () => {
  const standIn = spawn(process.execPath, [inProject('examples/news-board/stand-in.mjs'), '0']);
  onTestFinished(() => standIn.kill());
  const [address] = await once(standIn.stdout, 'data');
  const user = project({}, { STAND_IN_URL: String(address).trim() });
  const config = inProject('examples/news-board/searchproof.yaml');
  const report = await user.json(['run', '-c', config, '--store', 'store.db', '--yes']);

  expect(report.providers.map(({ band, name }) => `${band} ${name}`)).toEqual([
    'news predictleads',
    'news seltz',
    'web brave:news',
    'web exa',
    'web parallel:turbo',
  ]);
  for (const { metrics } of report.providers) expect(metrics['ar@10'].value).toBeGreaterThan(0.6);
  for (const { band, pick } of report.verdicts) expect(providerIn(report, pick).band).toBe(band);
  expect([report.verdicts.length, report.pairs.length]).toEqual([2, 10]);
  expect(providerIn(report, 'predictleads').caveats.join()).toContain('never saw the question');
});

it("the docs' table has every vendor with its modes", () => {
  const docs = readFileSync(inProject('docs/providers.md'), 'utf8').replace(/ +/g, ' ');
  for (const { use, modes } of VENDOR_KINDS)
    expect(docs).toContain(`| \`${use}\` | ${modes.join(', ')} |`.replace('  ', ' '));
});
