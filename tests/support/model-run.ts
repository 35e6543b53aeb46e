import { rescore, run } from '../../src/index.js';
import { loadRunData } from '../../src/protocols/composed.js';
import { streamTrials } from '../../src/report/rows.js';
import { withStore } from '../../src/store/store.js';
import { between, grade, serveModel } from './model.js';
import { project } from './project.js';
import { httpProvider, numberedQueries, numberOf, results, serve } from './server.js';

export const DECLINE = 'I could not find the answer.';

/** Repeats the first `answerN` that it was shown. */
export const reader = ({ user, toolResults }) => [user, ...toolResults].join('').match(/answer\d+/)?.[0] ?? DECLINE;

/** Searches once with the query, then answers as `reader` does. */
export const searcher = (turn) =>
  turn.tools && turn.toolResults.length === 0
    ? { calls: [{ name: 'search', input: { objective: between('query', turn.user) } }] }
    : reader(turn);

/** Passes an answer or a result that holds a gold answer. */
export function fairJudge({ user }) {
  const judged = between('answer', user) ?? between('result', user) ?? '';
  const gold = between('gold_answers', user)?.slice(2);
  const right = between('unanswerable', user) ? judged === DECLINE : gold !== undefined && judged.includes(gold);
  const numbered = [...user.matchAll(/<number>(\d+)<\/number>(.*?)<\/result>/gs)];
  const results = numbered.flatMap(([, number, text]) => (text.includes(gold) ? Number(number) : []));
  return results.length > 0 ? grade('CORRECT', { results }) : grade(right ? 'CORRECT' : 'INCORRECT');
}

export const isCanary = ({ user }) => user.includes('Australia');

/**
 * A project with a search server and a model server, driven through the library. `models` maps names to
 * scripts: `writer` answers, and the others judge. `settings(llm)` is laid over the usual settings.
 */
export async function bench({
  queries = numberedQueries(2),
  providers = ['alpha'],
  find = (request) => results(numberOf(request)),
  models = { writer: reader, referee: fairJudge },
  settings = () => ({}),
  files = {},
} = {}) {
  const search = await serve(find);
  const llm = await serveModel((turn, response) => models[turn.model](turn, response));
  const judges = Object.keys(models).filter((name) => name !== 'writer');
  const usual = {
    queries: 'queries.jsonl',
    retries: 0,
    providers: providers.map((name) => (name === 'no-search' ? name : httpProvider(name, search, { usd_per_1k: 5 }))),
    models: { answer: models.writer && llm.model('writer'), judge: judges.map((name) => llm.model(name)) },
    ...settings(llm),
  };
  const folder = project({ 'queries.jsonl': queries, 'searchproof.yaml': usual, ...files });
  const options = { config: folder.path('searchproof.yaml'), approve: () => true };
  const inStore = (work) =>
    withStore(folder.path('.searchproof/store.db'), { create: false }, async (store) =>
      work(store, await store.runs.find()),
    );
  return {
    ...folder,
    search,
    llm,
    inStore,
    change: (changes) => folder.write('searchproof.yaml', { ...usual, ...changes }),
    run: async (more) => (await run({ ...options, ...more })).report,
    rescore: async (more) => (await rescore({ ...options, ...more })).report,
    /** What a judge was asked about this tag, canaries aside. */
    judged: (model, tag = 'answer') =>
      llm.askedOf(model).filter((turn) => !isCanary(turn) && between(tag, turn.user) !== undefined),
    stored: () =>
      inStore(async (store, latest) => {
        const trials = [];
        for await (const trial of streamTrials(await loadRunData(store, latest))) trials.push(trial);
        return trials;
      }),
  };
}

export const valuesOf = (report, name) =>
  Object.fromEntries(
    Object.entries(report.providers.find((provider) => provider.name === name).metrics).map(([metric, { value }]) => [
      metric,
      value,
    ]),
  );

export const codesOf = ({ warnings }) => warnings.map(({ code }) => code);
