import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';

/** Loads a simulation that the tests run in a short form. `file` is under tests/. */
export async function loadSimulation(file) {
  const folder = mkdtempSync(join(tmpdir(), 'searchproof-'));
  const outfile = join(folder, 'simulate.cjs');
  const entryPoints = [join(import.meta.dirname, '../../tests', file)];
  await build({ entryPoints, bundle: true, format: 'cjs', platform: 'node', outfile });
  return import(pathToFileURL(outfile)).finally(() => rmSync(folder, { recursive: true }));
}
