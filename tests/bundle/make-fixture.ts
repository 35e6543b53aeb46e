// Writes tests/fixtures/v1 anew: node scripts/build.mjs && npx jiti tests/bundle/make-fixture.ts
// Later releases must open what a release wrote, so never run it once version 1 is out.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import Sqlite from 'better-sqlite3';
import { PROTOCOLS, standIn } from '../support/every-protocol.js';

const root = join(import.meta.dirname, '../..');
const target = join(root, 'tests/fixtures/v1');
const folder = mkdtempSync(join(tmpdir(), 'searchproof-'));
const cli = async (...args) =>
  (await promisify(execFile)(process.execPath, [join(root, 'dist/cli.js'), ...args], { cwd: folder, env: {} })).stdout;
const textOf = (content) =>
  typeof content === 'string'
    ? content
    : [content]
        .flat()
        .map((it) => `${JSON.stringify(it)}\n`)
        .join('');

const server = await standIn();
try {
  rmSync(target, { recursive: true, force: true });
  mkdirSync(target, { recursive: true });
  for (const protocol of PROTOCOLS) {
    for (const [name, content] of Object.entries(server.files(protocol, { queries: 2 })))
      writeFileSync(join(folder, name), textOf(content));
    writeFileSync(join(target, `${protocol}.json`), await cli('run', '--yes', '--json'));
    await cli('export', '--format', 'bundle', '-o', join(target, protocol));
  }
  new Sqlite(join(folder, '.searchproof/store.db')).prepare('vacuum into ?').run(join(target, 'store.db'));
  writeFileSync(
    join(target, 'README.md'),
    'A store, and a bundle and a JSON report for each protocol, in format version 1. `tests/bundle/make-fixture.ts` made them\nfrom the fictional companies of `examples/demo`, with scripted providers and models.\n',
  );
} finally {
  server.close();
  rmSync(folder, { recursive: true, force: true });
}
