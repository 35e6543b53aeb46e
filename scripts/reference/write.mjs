// Renews the lists of settings and flags in docs/. The source is bundled first, since Node 20 cannot read TypeScript.
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';

// The source finds the package's files from dist/.
const outfile = join(import.meta.dirname, '../../dist/reference.mjs');
const entryPoints = [join(import.meta.dirname, 'pages.mjs')];
await build({ entryPoints, outfile, bundle: true, format: 'esm', platform: 'node', packages: 'external' });
try {
  const { referencePages } = await import(pathToFileURL(outfile));
  for (const { file, text } of referencePages()) writeFileSync(file, text);
} finally {
  rmSync(outfile);
}
