import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { project } from '../support/project.js';

const ROOT = join(import.meta.dirname, '../..');
const exec = promisify(execFile);

const SCRIPT = `
import * as library from 'searchproof';
const place = { config: 'node_modules/searchproof/examples/demo/searchproof.yaml', store: 'own.db' };
const [first, second] = await Promise.all([library.run({ ...place, limit: 5 }), library.run({ ...place, limit: 6 })]);
const stored = await library.report({ store: 'own.db', run: first.report.run.id });
const error = await library.run({ queries: 'absent.csv' }).catch((cause) => cause);
console.log(JSON.stringify({
  exports: Object.keys(library),
  sizes: [stored, second.report].map((report) => report.method.query_set.asked),
  refused: error instanceof library.InputError,
}));
`;

describe('the packed package', () => {
  it('works in another folder with only the dependencies that it declares', async () => {
    const user = project({ 'use.mjs': SCRIPT });
    const installed = user.path('node_modules/searchproof');
    const { stdout } = await exec('npm', ['pack', '--dry-run', '--json', '--ignore-scripts'], {
      cwd: ROOT,
      maxBuffer: 2 ** 24,
    });
    const files = JSON.parse(stdout.slice(stdout.indexOf('[')))[0].files.map(({ path }) => path);
    expect(files.filter((file) => /^(src|tests|bench)\/|\.searchproof|\.env$/.test(file))).toEqual([]);
    for (const file of files) cpSync(join(ROOT, file), join(installed, file));
    for (const name of Object.keys(JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).dependencies)) {
      mkdirSync(dirname(user.path(`node_modules/${name}`)), { recursive: true });
      symlinkSync(join(ROOT, 'node_modules', name), user.path(`node_modules/${name}`));
    }
    const node = async (...args) =>
      (await exec(process.execPath, args, { cwd: user.folder, env: {}, maxBuffer: 2 ** 24 })).stdout;

    expect(await node(join(installed, 'dist/cli.js'), 'demo')).toMatch(/^Verdict\nChoose /m);
    expect(await node(join(installed, 'dist/cli.js'), 'report', '--format', 'html')).toContain('<svg');
    expect(files).toEqual(expect.arrayContaining(['dist/web/app.js', 'LICENSE']));
    expect(JSON.parse(await node('use.mjs'))).toEqual({
      exports: ['InputError', 'defineProvider', 'diff', 'report', 'rescore', 'run', 'trials', 'tune'],
      sizes: [5, 6],
      refused: true,
    });
  });
});
