import type { Hit } from '../core/hit.js';
import { answerFinder } from '../judges/contains.js';
import type { Stage } from './stage.js';
import type { OpenTrial, Outcome } from './trial.js';

const HOW_TO_GRADE =
  'Add literal "answers" to the rows, then run "searchproof rescore --queries FILE": no search is repeated.';

/** The depths at which answer recall is reported. */
export function recallDepths(results: number): number[] {
  return [...new Set([1, 5, results])].filter((depth) => depth <= results);
}

/** Finds the first hit that holds the whole answer by itself, and measures `ar@k`. The outcome is `ar@K`. */
export async function judgeRecall(trial: OpenTrial, hits: Hit[]): Promise<Outcome> {
  const { answers, unanswerable } = trial.query;
  if (unanswerable) return { ungraded: 'The query is unanswerable, so there is no answer to find.' };
  if (!answers?.length) return { ungraded: `The rules judge needs literal answers. ${HOW_TO_GRADE}` };
  const holdsAnswer = answerFinder(answers);
  const rank = hits.findIndex(({ title, text }) => holdsAnswer(text) || holdsAnswer(title)) + 1;
  trial.detail.answerRank = rank || null;
  for (const depth of recallDepths(trial.session.config.settings.results))
    trial.measure(`ar@${depth}`, rank > 0 && rank <= depth);
  return { score: Number(rank > 0) };
}

export const recall: Stage = {
  async describe({ queries }) {
    const gradable = queries.some(({ answers }) => answers?.length);
    const message = `Nothing in this run can be graded: no query has literal answers. The results are still collected. ${HOW_TO_GRADE}`;
    return { method: { recall_judge: 'rules 1' }, warnings: gradable ? [] : [{ code: 'nothing_gradable', message }] };
  },
};
