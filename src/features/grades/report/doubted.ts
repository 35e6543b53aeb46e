import { groupBy } from '../../../core/collections.js';
import type { Query } from '../../../core/query.js';
import type { TrialSummary } from '../../../core/trial.js';
import { wordsOf } from '../../../engine/judging/words.js';
import type { RunData } from '../../../report/data.js';

/** A query on which every provider led to the same answer, and the criteria reject it. */
export interface DoubtedGold {
  query_id: string;
  query: string;
  agreed_answer: string;
  expected: string | null;
}

const FILLER = new Set(
  'a an the is are was were be been it its this that of in on at to by for from as and with according based answer result results source sources search s current currently now'.split(
    ' ',
  ),
);

/** The words that an answer adds to its question, without citation marks and links. */
function substanceOf(answer: string, query: Query): Set<string> {
  const asked = new Set(wordsOf(query.query));
  const words = wordsOf(answer.replace(/\[[\d,\s]+\]|https?:\/\/\S+/g, ' '));
  return new Set(words.filter((word) => !asked.has(word) && !FILLER.has(word)));
}

function agreedAnswer(query: Query, trials: TrialSummary[]): string | undefined {
  const answers = trials.map(({ score, facts }) => {
    const said = facts.trace?.said ?? '';
    return { said, words: score === 0 && !facts.declined ? substanceOf(said, query) : new Set<string>() };
  });
  const [shortest] = answers.toSorted((a, b) => a.words.size - b.words.size || a.said.length - b.said.length);
  if (!shortest?.words.size) return undefined;
  return answers.every(({ words }) => [...shortest.words].every((word) => words.has(word))) ? shortest.said : undefined;
}

/** Failed and empty searches have no say, nor does a baseline, which may only know the old answer. */
export function doubtedGold({ trials, queries, providers }: RunData): DoubtedGold[] {
  const baselines = new Set(providers.filter(({ baseline }) => baseline).map(({ name }) => name));
  const answered = trials.filter(({ state, provider }) => state === 'answered' && !baselines.has(provider));
  return [...groupBy(answered, ({ queryId }) => queryId)].flatMap(([id, own]) => {
    const query = queries.get(id);
    if (!query || own.some(({ score }) => score !== 0) || new Set(own.map(({ provider }) => provider)).size < 2)
      return [];
    const agreed = agreedAnswer(query, own);
    const expected = query.answers?.join(' | ') || query.correct_looks_like || null;
    return agreed === undefined ? [] : [{ query_id: id, query: query.query, agreed_answer: agreed, expected }];
  });
}
