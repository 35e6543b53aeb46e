import { tune } from '../../../src/index.js';
import { user } from '../../bundle/support.js';
import { httpProvider, numberedQueries, numberOf, results, serve } from '../../support/server.js';

/** A project whose provider `ours` is right on `depth` of every ten questions, at a cent a search. */
export async function workshop({ n = 160, grid = { params: { depth: [2, 5, 9] } }, settings, others = [], find } = {}) {
  const usual = (request) => results(numberOf(request), numberOf(request) % 10 < Number(request.params.get('depth')));
  const server = await serve(async (request, response) => (await find?.(request, response)) ?? usual(request));
  const row = (name, more) => httpProvider(name, server, { usd_per_1k: 10, ...more });
  const providers = [row('ours', { try: grid }), ...others.map(({ name, ...more }) => row(name, more))];
  const written = { queries: 'q.jsonl', retries: 0, providers, ...settings };
  const folder = user({ 'q.jsonl': numberedQueries(n), 'searchproof.yaml': written });
  const place = { config: folder.path('searchproof.yaml'), approve: () => true };
  return {
    ...folder,
    server,
    row,
    change: (changes) => folder.write('searchproof.yaml', { ...written, ...changes }),
    plan: async (more) => (await tune({ ...place, dryRun: true, ...more })).plan,
    tune: async (more) => (await tune({ ...place, ...more })).report,
    /** The numbers of the questions that were asked at this depth. */
    asked: (depth) => server.requests.filter(({ params }) => params.get('depth') === String(depth)).map(numberOf),
  };
}

export const outcomesIn = ({ tuning }) =>
  Object.fromEntries(tuning.setups.map(({ name, queries, outcome }) => [name, [outcome, queries]]));
