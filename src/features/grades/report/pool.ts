import { groupBy } from '../../../core/collections.js';
import { digest } from '../../../core/json.js';
import { type Warning, warningsFrom } from '../../../core/run.js';
import { perProvider } from '../../../core/trial.js';
import { count, listOf, percent } from '../../../core/words.js';
import type { RunData } from '../../../report/data.js';
import { totalOf } from '../../../report/tally.js';
import { sum } from '../../../stats/describe.js';
import type { GradedHit } from '../facts.js';
import { poolGrades, WAITING } from '../scores.js';
import { foundPages } from './found.js';
import { scaleOf } from './regrade.js';
import { GRADE_KEYS, results } from './tallies.js';

export interface Grades {
  relevant_grade: number;
  /** What recall and nDCG are measured against. They can be compared only where `id` is the same. */
  pool: {
    id: string;
    providers: string[];
    qrels: string | null;
    found_by_hand: number;
    relevant_documents: number;
    queries_with_nothing_relevant: number;
  };
  /** Distinct passages, by who graded them. */
  passages: Record<NonNullable<GradedHit['by']> | 'unjudged', number>;
  /** `by_grade` counts the hits of grade 0, 1, 2, and 3 or more. */
  providers: { name: string; hits: number; unjudged: number; duplicates: number; by_grade: number[] }[];
}

export function gradesOf(data: RunData): Grades | undefined {
  const graded = data.trials.flatMap(({ queryId, provider, state, facts: { grading } }) =>
    grading && state !== 'pending' ? [{ queryId, provider, ...grading }] : [],
  );
  if (graded.length === 0) return undefined;
  const { relevantGrade } = scaleOf(data);
  const passages = { person: 0, qrels: 0, model: 0, rules: 0, unjudged: 0 };
  const [contents, relevant]: [string[], number[]] = [[], []];
  const { qrels } = data.scoring.method;
  for (const [id, own] of groupBy(graded, ({ queryId }) => queryId)) {
    const distinct = [...new Map(own.flatMap(({ hits }) => hits).map((hit) => [hit.subject, hit])).values()];
    for (const { by } of distinct) passages[by ?? 'unjudged']++;
    // The qrels are the same pool whoever is scored against them.
    const added = distinct.filter(({ by, grade }) => by !== 'qrels' && grade !== null);
    if (added.length > 0) contents.push(digest([id, added.map(({ subject, grade }) => `${subject}${grade}`).sort()]));
    if (own.some(({ grader }) => grader === 'qrels') || added.length > 0) {
      if (!data.queries.get(id)?.unanswerable)
        relevant.push(poolGrades(own).filter((grade) => grade >= relevantGrade).length);
    }
  }
  const found = foundPages(data).map(({ queryId, url, grade }) => `${queryId} ${url} ${grade}`);
  const byProvider = perProvider(graded);
  return {
    relevant_grade: relevantGrade,
    pool: {
      id: digest([qrels, contents.sort(), found.sort()], 8),
      providers: data.providers.map(({ name }) => name).filter((name) => byProvider.has(name)),
      qrels: typeof qrels === 'string' ? qrels : null,
      found_by_hand: found.length,
      relevant_documents: sum(relevant),
      queries_with_nothing_relevant: relevant.filter((n) => n === 0).length,
    },
    passages,
    providers: data.providers.map(({ name }) => {
      const total = (key: Parameters<typeof results.count>[1]): number => totalOf(results, data, name, key);
      return {
        name,
        hits: total('all'),
        unjudged: total('unjudged'),
        duplicates: total('duplicate'),
        by_grade: GRADE_KEYS.map(total),
      };
    }),
  };
}

/** Hits that count as 0 only because the qrels never saw them, and hits that nobody has graded yet. */
export function unjudgedWarnings({ trials }: RunData): Warning[] {
  const shares = (zeroed: boolean): string[] =>
    [...perProvider(trials)].flatMap(([name, own]) => {
      const hits = own.flatMap(({ facts }) => facts.grading?.hits ?? []).length;
      const unjudged = own
        .filter(({ facts: { measures } }) => ('mrr' in measures || 'apparent_answers' in measures) === zeroed)
        .flatMap(({ facts }) => facts.grading?.hits ?? [])
        .filter(({ grade }) => grade === null).length;
      return unjudged > 0 ? [`${count(unjudged, 'result')} of ${name} (${percent(unjudged / hits)})`] : [];
    });
  const [zeroed, waiting] = [shares(true), shares(false)];
  // Where trials are ungraded for want of these grades, their own warning gives the effect and the remedy.
  const explained = trials.some(({ facts }) => facts.ungraded === WAITING);
  return warningsFrom({
    unjudged_as_zero:
      zeroed.length > 0 &&
      `The qrels do not judge ${listOf(zeroed)}. These count as grade 0, as in trec_eval, which understates a provider that finds what the assessors never saw.`,
    unjudged:
      waiting.length > 0 &&
      (explained
        ? `Still to grade: ${listOf(waiting)}.`
        : `Nobody has graded ${listOf(waiting)}. Their trials are left out of the graded figures until "searchproof review --kind passages --queue" has covered them.`),
  });
}
