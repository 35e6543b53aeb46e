import { run } from '../../src/index.js';
import { project } from '../support/project.js';
import { httpProvider, numberedQueries, numberOf, results, send, serve } from '../support/server.js';

export const KEY = 'key-that-must-not-show';

/** `zebrafind` misses every tenth question. `yakfind` misses the odd ones, and fails on question 4. */
function search(request, response) {
  const i = numberOf(request);
  if (request.path === '/zebrafind') return results(i, i % 10 !== 0);
  return i === 4 ? send(response, 500, { error: 'out of order' }) : results(i, i % 2 === 0);
}

export const typedQueries = (n) => numberedQueries(n, (i) => ({ type: i < 10 ? 'news' : 'people' }));

/** A project with two providers on loopback. `run()` makes its run. */
export async function scene({
  queries = typedQueries(60),
  find = search,
  settings = {},
  names = ['zebrafind', 'yakfind'],
} = {}) {
  const server = await serve(find);
  const providers = names.map((name, index) =>
    httpProvider(name, server, { usd_per_1k: 5 - index, headers: { authorization: '${SEARCH_KEY}' } }),
  );
  const folder = project({
    'queries.jsonl': queries,
    '.env': `SEARCH_KEY=${KEY}\n`,
    'searchproof.yaml': { queries: 'queries.jsonl', retries: 0, providers, ...settings },
  });
  return {
    ...folder,
    run: async () => (await run({ config: folder.path('searchproof.yaml'), approve: () => true })).report,
  };
}
