// Compiling the large chunks is a quarter of every command's start-up. Node 20 can keep compiled code only for scripts,
// so each becomes a script, with V8's code cache beside it and a small module in its place. Any other Node compiles
// the script as usual.
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { transform } from 'esbuild';

const LARGE_BYTES = 50_000;
const IMPORT_CALL = /(?<![\w.$])import\(/g;

// V8 checks only its own version and flags, and may crash on a cache from another platform or build of the same Node.
const thisNode = () => [process.version, process.platform, process.arch, statSync(process.execPath).size].join(' ');

async function asScript(file, { imports }) {
  const source = readFileSync(file, 'utf8').replace(/^import .*createRequire as __require_from.*\n/, '');
  const lazy = imports.filter(({ kind }) => kind === 'dynamic-import');
  if ((source.match(IMPORT_CALL) ?? []).length !== lazy.length)
    throw new Error(`${file} has "import(" in a string or a pattern, which would be rewritten.`);
  const { code } = await transform(source.replace(IMPORT_CALL, '__import('), {
    format: 'cjs',
    define: { 'import.meta.url': '__url' },
    minifyWhitespace: true,
    lineLimit: 160,
  });
  return `(function (module, require, __import, __url) {'use strict';${code}})`;
}

function standIn(name, { imports, exports }) {
  const chunks = imports.filter(({ kind, external }) => kind === 'import-statement' && !external);
  const paths = chunks.map(({ path }) => JSON.stringify(`./${basename(path)}`));
  return `import { existsSync, readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Script } from 'node:vm';
${paths.map((path, at) => `import * as __chunk${at} from ${path};`).join('\n')}
const __exports = (() => {
  const chunks = { ${paths.map((path, at) => `${path}: __chunk${at}`).join(', ')} };
  const [source, cache] = ['./${name}.script.js', './${name}.cache'].map((path) => new URL(path, import.meta.url));
  const fits = existsSync(process.execPath) && (${thisNode})() === ${JSON.stringify(thisNode())};
  const cachedData = fits && existsSync(cache) ? readFileSync(cache) : undefined;
  const script = new Script(readFileSync(source, 'utf8'), { filename: 'searchproof/dist/${name}.script.js', cachedData });
  const [module, require] = [{}, createRequire(import.meta.url)];
  script.runInThisContext()(module, (path) => chunks[path] ?? require(path), (path) => import(path), import.meta.url);
  return { ...module.exports, __script: script };
})();
${[...exports, '__script'].map((it, at) => `const __${at} = __exports.${it}; export { __${at} as ${it} };`).join('\n')}
`;
}

/** The cache holds only the functions that have been called, so the example runs first. */
async function warmUp() {
  let folder;
  try {
    folder = mkdtempSync(join(tmpdir(), 'searchproof-build-'));
    const { run } = await import(pathToFileURL('dist/index.js'));
    await run({ config: 'examples/demo/searchproof.yaml', store: join(folder, 'store.db') });
  } catch (error) {
    console.warn(`The example did not run, so commands will start a little slower: ${error.message}`);
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}

/** Takes esbuild's description of what it wrote. */
export async function precompile({ outputs }) {
  const large = Object.entries(outputs).filter(
    ([file, { bytes }]) => /chunk-\w+\.js$/.test(file) && bytes > LARGE_BYTES,
  );
  for (const [file, output] of large) {
    writeFileSync(file.replace(/js$/, 'script.js'), await asScript(file, output));
    writeFileSync(file, standIn(basename(file, '.js'), output));
  }
  await warmUp();
  for (const [file] of large) {
    const { __script } = await import(pathToFileURL(file));
    writeFileSync(file.replace(/js$/, 'cache'), __script.createCachedData());
  }
}
