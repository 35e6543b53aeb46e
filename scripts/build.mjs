// Bundles the CLI, the library, every `*.worker.ts` thread and the web app into dist/.
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';

// Every run loads these. Each is hundreds of small files, and inlining them saves most of the start-up time.
const INLINED =
  /^(@exodus\/|@stdlib\/|commander$|csv-stringify$|entities$|jsonrepair$|fastest-levenshtein$|kysely$|p-limit$|lru-cache$|undici$|yaml$|zod$)/;

const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const threads = readdirSync('src', { recursive: true }).filter((file) => file.endsWith('.worker.ts'));

for (const file of existsSync('dist') ? readdirSync('dist') : []) {
  if (/\.(js|cache)$/.test(file)) rmSync(join('dist', file));
}

// zod would bring its messages in every language.
const englishOnly = {
  name: 'zod-english-only',
  setup: ({ onLoad }) =>
    onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: "export { default as en } from './en.js';" })),
};

// undici's entry point also loads fetch, WebSocket, mocks and a cache. A proxy's tunnel needs `api`.
const dispatchersOnly = {
  name: 'undici-dispatchers-only',
  setup: ({ onLoad }) =>
    onLoad({ filter: /node_modules.undici.index\.js$/ }, () => ({
      contents: `import api from './lib/api/index.js';
        import Dispatcher from './lib/dispatcher/dispatcher.js';
        Object.assign(Dispatcher.prototype, api);
        export { default as Agent } from './lib/dispatcher/agent.js';
        export { default as EnvHttpProxyAgent } from './lib/dispatcher/env-http-proxy-agent.js';`,
    })),
};

const forNode = (entryPoints) =>
  build({
    entryPoints,
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    plugins: [englishOnly, dispatchersOnly],
    // Names stay, so that a stack trace can be read.
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 160,
    metafile: true,
    external: Object.keys(dependencies).filter((name) => !INLINED.test(name)),
    banner: {
      js: "import { createRequire as __require_from } from 'node:module';const require=__require_from(import.meta.url);",
    },
    logLevel: 'warning',
  });
const forMain = forNode({ cli: 'src/cli/main.ts', index: 'src/index.ts' });
const forThreads = forNode(Object.fromEntries(threads.map((file) => [basename(file, '.ts'), join('src', file)])));
const forBrowsers = build({
  entryPoints: {
    app: 'web/main.tsx',
    report: 'src/render/html/styles/report.css',
    memo: 'src/render/html/styles/memo.css',
  },
  outdir: 'dist/web',
  bundle: true,
  minify: true,
  format: 'esm',
  target: ['chrome111', 'firefox115', 'safari16.4'],
  metafile: true,
  logLevel: 'warning',
});
const inputs = (await Promise.all([forMain, forThreads, forBrowsers])).flatMap(({ metafile }) =>
  Object.keys(metafile.inputs),
);
chmodSync('dist/cli.js', 0o755);

const folders = inputs.flatMap((file) => file.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
const notices = new Map();
for (const folder of new Set(folders)) {
  const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
  const text = licence ? readFileSync(join(folder, licence), 'utf8') : 'See the package for its licence.';
  notices.set(text, [...(notices.get(text) ?? []), folder.replace(/^.*node_modules\//, '')]);
}
writeFileSync(
  'dist/THIRD-PARTY.txt',
  [...notices].map(([text, names]) => `${names.join('\n')}\n\n${text}`).join('\n\n'),
);
