import { buildReport } from '../../../src/protocols/composed.js';
import { run } from '../../../src/run/run.js';
import { withStore } from '../../../src/store/store.js';
import { project, providerIn } from '../../support/project.js';

export const hit = (url, text, title = '') => ({ url: `https://${url}`, title, text });

/** A project whose providers are saved results: `{ provider: { queryId: hits } }`. */
export function saved(queries, providers, settings = {}, files = {}) {
  const rows = (byQuery) =>
    Object.entries(byQuery).map(([query_id, hits]) => (hits.error ? { query_id, ...hits } : { query_id, hits }));
  const folder = project({ 'queries.jsonl': queries, ...files });
  const setUp = (own, more = {}) => {
    for (const [name, byQuery] of Object.entries(own)) folder.write(`${name}.jsonl`, rows(byQuery));
    folder.write('searchproof.yaml', {
      queries: 'queries.jsonl',
      results: 3,
      providers: Object.keys(own).map((name) => ({ name, use: 'file', path: `${name}.jsonl` })),
      ...settings,
      ...more,
    });
  };
  setUp(providers);
  const config = folder.path('searchproof.yaml');
  const inStore = (work) =>
    withStore(folder.path('.searchproof/store.db'), { create: false }, async (store) =>
      work(store, await store.runs.find()),
    );
  return {
    ...folder,
    setUp,
    inStore,
    run: async (options) => (await run({ config, approve: () => true, ...options })).report,
    report: () => inStore(buildReport),
  };
}

export const valuesOf = (report, name) =>
  Object.fromEntries(Object.entries(providerIn(report, name).metrics).map(([metric, { value }]) => [metric, value]));

export const codesOf = (report) => report.warnings.map(({ code }) => code);
