import { createHash } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { exportBundle } from '../../src/bundle/export.js';
import { importBundle } from '../../src/bundle/import.js';
import { verifyBundle } from '../../src/bundle/verify.js';
import { describeProblem } from '../../src/core/errors.js';
import { Review } from '../../src/features/review/desk.js';
import { report, rescore, run } from '../../src/index.js';
import { loadRunData } from '../../src/protocols/composed.js';
import { withStore } from '../../src/store/store.js';
import { standIn } from '../support/every-protocol.js';
import { fromJsonl, project, toJsonl } from '../support/project.js';

/** A user's folder, driven through the library. */
export function user(files, store) {
  const folder = project({ 'searchproof.yaml': {}, ...files });
  const location = store ?? folder.path('.searchproof/store.db');
  const place = { config: folder.path('searchproof.yaml'), store: location, approve: () => true };
  const inStore = (work) => withStore(location, { create: false }, work);
  return {
    ...folder,
    inStore,
    run: async (more) => (await run({ ...place, ...more })).report,
    rescore: async (more) => (await rescore({ ...place, ...more })).report,
    report: (id) => report({ ...place, run: id }),
    import: (bundle) => importBundle(bundle, location),
    async export(name = 'bundle', options = {}) {
      await inStore(async (open) => exportBundle(open, await open.runs.find(), folder.path(name), options));
      return folder.path(name);
    },
    /** A person gives the first few items of a kind this label. */
    label: (kind, label, items = 3) =>
      inStore(async (open) => {
        const review = new Review(await loadRunData(open, await open.runs.find()));
        const sitting = { kind, grader: 'ada' };
        const drawn = await review.next(sitting, items);
        await review.record(
          sitting,
          drawn.map(({ subject }) => ({ subject, ...label })),
        );
      }),
  };
}

export async function finished(protocol, { intercept, more, ...options } = {}) {
  const server = await standIn({ intercept });
  onTestFinished(server.close);
  const usual = server.files(protocol, options);
  const files = { ...usual, ...more?.(usual['queries.jsonl'], server) };
  const author = user(files);
  return { server, files, author, first: await author.run() };
}

export const filesIn = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true })
      .filter((name) => statSync(join(folder, name)).isFile())
      .sort()
      .map((name) => [name, readFileSync(join(folder, name), 'utf8')]),
  );

export const faultsOf = async (bundle) => (await verifyBundle(bundle)).faults.map(describeProblem).join('\n');

let copies = 0;

/** A copy with these files changed and the hashes put right. A change gets the text, or with `rows` or `json` the values. */
export function forged(bundle, changes) {
  const copy = `${bundle}-${++copies}`;
  cpSync(bundle, copy, { recursive: true });
  const manifest = JSON.parse(readFileSync(join(copy, 'manifest.json'), 'utf8'));
  for (const [file, change] of Object.entries(changes)) {
    const text = change(readFileSync(join(copy, file), 'utf8'));
    writeFileSync(join(copy, file), text);
    manifest.files[file] = createHash('sha256').update(text).digest('hex');
  }
  writeFileSync(join(copy, 'manifest.json'), JSON.stringify(manifest));
  return copy;
}

const editing = (read, write) => (edit) => (text) => {
  const value = read(text);
  edit(value);
  return write(value);
};
export const rows = editing(fromJsonl, toJsonl);
export const json = editing(JSON.parse, JSON.stringify);
