import { execFile } from 'node:child_process';
import { appendFileSync, cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it, onTestFinished } from 'vitest';
import { standIn } from '../support/every-protocol.js';
import { project, providerIn } from '../support/project.js';

const ROOT = join(import.meta.dirname, '../..');
const exec = promisify(execFile);

const FEATURE = `
import * as z from 'zod';
import { affecting } from '../../config/affects.js';
import { holdingText } from '../../core/facts.js';
import type { Step } from '../../engine/stage.js';
import { metricTable } from '../../render/document.js';
import type { Feature } from '../feature.js';

const settings = { long_title: affecting('scores', z.int().default(60)) };
const facts = { longTitles: holdingText(z.array(z.string())) };

declare module '../feature.js' {
  interface Declared {
    titles: { settings: typeof settings; facts: typeof facts };
  }
}

const stage: Step = {
  async run({ session, detail: { hits } }) {
    const longTitles = hits.map(({ title }) => title).filter(({ length }) => length > session.config.settings.long_title);
    return { facts: { longTitles }, measures: { long_titles: [longTitles.length, hits.length] } };
  },
};

export const titles: Feature = {
  settings,
  facts,
  stage,
  sections: ({ providers }) => ({ id: 'titles', title: 'Titles', blocks: metricTable(providers, ['long_titles']) }),
};
`;

it('takes one folder and one line to add a feature, which then survives export, verify and import', async () => {
  const server = await standIn();
  onTestFinished(server.close);
  const copy = project({ 'src/features/titles/index.ts': FEATURE });
  for (const part of ['src', 'web', 'prompts', 'scripts', 'package.json', 'tsconfig.json'])
    cpSync(join(ROOT, part), copy.path(part), { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), copy.path('node_modules'));
  appendFileSync(copy.path('src/protocols/features.ts'), "export { titles } from '../features/titles/index.js';\n");
  await exec(process.execPath, ['scripts/check-imports.mjs'], { cwd: copy.folder });
  await exec(process.execPath, ['scripts/build.mjs'], { cwd: copy.folder });

  const user = project(server.files('lookup', { settings: { long_title: 3 } }));
  const cli = async (...args) =>
    (await exec(process.execPath, [copy.path('dist/cli.js'), ...args], { cwd: user.folder, env: {} })).stdout;
  const report = JSON.parse(await cli('run', '--yes', '--json'));
  expect(providerIn(report, 'alpha').metrics.long_titles).toMatchObject({ value: 1, n: 4 });
  expect(report.method.settings.long_title).toBe(3);

  await cli('export', '--format', 'bundle', '-o', 'whole');
  await cli('export', '--format', 'bundle', '-o', 'withheld', '--withhold');
  const trialsOf = (bundle) => readFileSync(user.path(`${bundle}/trials/1.jsonl`), 'utf8');
  expect(trialsOf('whole')).toContain('"longTitles":["');
  expect(trialsOf('withheld')).not.toContain('longTitles');
  for (const bundle of ['whole', 'withheld']) await cli('verify', bundle);
  await cli('import', 'whole', '--store', 'other.db');
  expect(await cli('report', '--format', 'md', '--store', 'other.db')).toMatch(/## Titles\n[^#]*alpha.*100\.0%/);

  user.write('searchproof.yaml', server.files('lookup')['searchproof.yaml']);
  const usual = JSON.parse(await cli('rescore', '--yes', '--json'));
  expect(providerIn(usual, 'alpha').metrics.long_titles.value).toBeLessThan(1);
  expect(usual.run.series).not.toBe(report.run.series);
  expect(usual.method.settings).not.toHaveProperty('long_title');
});
