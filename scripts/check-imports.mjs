// A folder imports only from the rows below it, and types from its own row.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';

const ROWS = [
  ['cli'],
  ['server', 'web'],
  ['cluster'],
  ['run'],
  ['render'],
  ['report'],
  ['protocols'],
  ['stages'],
  ['config'],
  ['judges', 'citations'],
  ['providers'],
  ['pages', 'models'],
  ['store', 'queries', 'http'],
  ['stats', 'core'],
];
const IMPORT = /\b(?:import|export)(\s+type\b)?[^;'"]*?['"](\.\.?\/[^'"]+)['"]/g;

const folderOf = (path) => path.split(sep)[path.startsWith(`src${sep}`) ? 1 : 0];
const rowOf = (folder) => ROWS.findIndex((row) => row.includes(folder));

const files = ['src', 'web']
  .filter(existsSync)
  .flatMap((root) => readdirSync(root, { recursive: true }).map((file) => join(root, file)))
  .filter((file) => /\.tsx?$/.test(file) && file !== join('src', 'index.ts'));

const faults = [];
for (const file of files) {
  const from = folderOf(file);
  if (rowOf(from) < 0) faults.push(`${file}: ${from} is not a folder of the layout`);
  for (const [, typeOnly, target] of readFileSync(file, 'utf8').matchAll(IMPORT)) {
    const to = folderOf(join(dirname(file), target));
    const allowed = to === from || rowOf(to) > rowOf(from) || (rowOf(to) === rowOf(from) && typeOnly);
    if (!allowed) faults.push(`${file}: ${from} may not import ${target}`);
  }
}
console.log(faults.length ? faults.join('\n') : `Imports point downwards in all ${files.length} files.`);
process.exitCode = faults.length ? 1 : 0;
