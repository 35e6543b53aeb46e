import { Review } from '../../../src/features/review/desk.js';
import { loadRunData } from '../../../src/protocols/composed.js';
import { withStore } from '../../../src/store/store.js';
import { serveModel } from '../../support/model.js';
import { project } from '../../support/project.js';
import { httpProvider, numberedQueries, numberOf, serve } from '../../support/server.js';

/** What each provider leads the model to say. The rules accept only `answer7`; people also accept a paraphrase. */
const SAYS = {
  literal: (i) => (i % 10 < 6 ? `answer${i}` : `blunder${i}`),
  wordy: (i) => (i % 10 < 2 ? `answer${i}` : `paraphrase${i}`),
  late: (i) => (i % 10 < 6 ? `answer${i}` : `mistake${i}`),
};

export const answerIn = ({ fields }) => fields.at(-1).text;
export const truth = (item) => (/answer\d|paraphrase\d/.test(answerIn(item)) ? 'CORRECT' : 'INCORRECT');
export const opposite = (item) => (truth(item) === 'CORRECT' ? 'INCORRECT' : 'CORRECT');
export const codesOf = (report) => report.warnings.map(({ code }) => code);

/** A finished lookup run in which the rules judge ranks the providers the wrong way round. */
export async function study(queries, { files, judges, ...settings } = {}) {
  const search = await serve((request) => ({
    results: [
      { url: 'https://one.example/', title: 'A page', text: `SAY ${SAYS[request.path.slice(1)](numberOf(request))}` },
    ],
  }));
  const llm = await serveModel((turn) => judges?.[turn.model]?.(turn) ?? turn.user.match(/SAY (\w+)/)[1]);
  const judge = judges && Object.keys(judges).map((name) => llm.model(name));
  const settingsFor = (...names) => ({
    queries: 'queries.jsonl',
    protocol: 'lookup',
    providers: names.map((name) => httpProvider(name, search)),
    models: { answer: llm.model('answerer'), ...(judge ? { judge } : {}) },
    ...settings,
  });
  const folder = project({
    'queries.jsonl': numberedQueries(queries),
    'searchproof.yaml': settingsFor('literal', 'wordy'),
    ...files,
  });
  const first = await folder.json(['run', '--yes']);
  const reviewing = (work) =>
    withStore(folder.path('.searchproof/store.db'), { create: false }, async (store) =>
      work(new Review(await loadRunData(store, await store.runs.find()))),
    );
  return {
    ...folder,
    first,
    settingsFor,
    reviewing,
    report: () => folder.json(['report']),
    /** Grades the pile's next `count` items, and gives them. */
    grade: (sitting, count, gradeOf = truth) =>
      reviewing(async (review) => {
        const items = await review.next(sitting, count);
        await review.record(
          sitting,
          items.map((item, index) => ({ subject: item.subject, value: gradeOf(item, index) })),
        );
        return items;
      }),
  };
}
