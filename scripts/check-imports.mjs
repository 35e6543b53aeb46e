// A folder imports only from the rows below it, types too. A feature uses another only through its index.
// No files import each other in a circle.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';

const ROWS = [
  ['cli'],
  ['web'],
  ['server'],
  ['cluster', 'bundle'],
  ['run'],
  ['protocols'],
  ['features'],
  ['render'],
  ['report'],
  ['engine'],
  ['config'],
  ['providers'],
  ['pages', 'models'],
  ['store', 'queries', 'http'],
  ['stats', 'core'],
];
const IMPORT = /\b(?:import|export)\b[^;'"]*?['"](\.\.?\/[^'"]+)\.js['"]/g;

const folderOf = (path) => path.split(sep)[path.startsWith(`src${sep}`) ? 1 : 0];
const rowOf = (path) => ROWS.findIndex((row) => row.includes(folderOf(path)));
const featureOf = (path) => path.match(/^src.features.([\w-]+)[\\/]/)?.[1];

const files = ['src', 'web']
  .flatMap((root) => readdirSync(root, { recursive: true }).map((file) => join(root, file)))
  .filter((file) => /\.tsx?$/.test(file) && file !== join('src', 'index.ts'));
const importsOf = (file) =>
  [...readFileSync(file, 'utf8').matchAll(IMPORT)]
    .map(([, target]) => join(dirname(file), target))
    .map((path) => `${path}${existsSync(`${path}.tsx`) ? '.tsx' : '.ts'}`);
const imports = new Map(files.map((file) => [file, importsOf(file)]));

const faults = [];
const uses = new Map();
for (const [file, targets] of imports) {
  if (rowOf(file) < 0) faults.push(`${file}: ${folderOf(file)} is not a folder of the layout`);
  for (const target of targets) {
    const [from, to] = [featureOf(file), featureOf(target)];
    if (folderOf(target) !== folderOf(file) && rowOf(target) <= rowOf(file))
      faults.push(`${file} may not import ${target}`);
    if (!to || to === from || folderOf(file) !== 'features') continue;
    if (target !== join('src', 'features', to, 'index.ts')) faults.push(`${file} must use the index for ${target}`);
    uses.set(from, [...(uses.get(from) ?? []), to]);
  }
}

function findCircles(graph) {
  const done = new Set();
  const visit = (node, path) => {
    if (path.includes(node)) faults.push(`A circle: ${[...path.slice(path.indexOf(node)), node].join(' → ')}`);
    else if (!done.has(node)) for (const next of new Set(graph.get(node))) visit(next, [...path, node]);
    done.add(node);
  };
  for (const node of graph.keys()) visit(node, []);
}
findCircles(imports);
findCircles(uses);

console.log(faults.length ? faults.join('\n') : `Imports point downwards in all ${files.length} files.`);
process.exitCode = faults.length ? 1 : 0;
