import type { Query } from '../../core/query.js';
import { isMade, type Measure, type Outcome, type TrialSummary, withOutcome } from '../../core/trial.js';
import { scoreRanking } from '../../stats/ranking.js';
import type { GradedHit, Grading } from './facts.js';

export interface GradeScale {
  /** K. */
  depth: number;
  relevantGrade: number;
  /** `hit@K` is the run's headline, so the grades decide each trial's state and score. */
  isHeadline: boolean;
}

const GRADE_MEASURE =
  /^((hit|precision|recall|ndcg)@\d+|mrr|(duplicate|unjudged)_share|apparent_answers|only_(unacceptable|stale)_source)$/;

export const WAITING =
  'No qrels or judge covers their results. Grade them with "searchproof review --kind passages --queue", or add qrels or models.judge and rescore.';

/** Qrels are taken as complete, as trec_eval takes them. Any other gap is unknown, and never a 0. */
function isSettled({ grader, hits, fault }: Grading): boolean {
  return (grader === 'qrels' && fault === undefined) || hits.every(({ grade }) => grade !== null);
}

/** The best grade of each document that is known for the query. */
export function poolGrades(gradings: readonly Grading[]): number[] {
  const { found = [], unretrieved = {} } = gradings[0] ?? {};
  const best = new Map<number, number>();
  for (const { group, grade } of [...gradings.flatMap(({ hits }) => hits), ...found]) {
    if (grade !== null) best.set(group, Math.max(grade, best.get(group) ?? grade));
  }
  const others = Object.entries(unretrieved).flatMap(([grade, n]) => Array.from({ length: n }, () => Number(grade)));
  return [...best.values(), ...others];
}

/** Which flags are measured depends on the grader alone. If it depended on what was found, the shares would be biased. */
function flagMeasures({ hits, grader, dated }: Grading): Record<string, Measure> {
  if (grader === 'qrels') return {};
  const answering = hits.filter(({ statesAnswer }) => statesAnswer);
  const only = (test: (hit: GradedHit) => boolean): number => Number(answering.length > 0 && answering.every(test));
  return {
    only_unacceptable_source: only(({ source }) => source === 'secondary' || source === 'unacceptable'),
    ...((grader !== 'rules' || dated) && { only_stale_source: only(({ stale }) => stale === true) }),
  };
}

function outcomeOf(query: Query, hit: Measure | undefined, fault: string | undefined): Outcome {
  if (typeof hit === 'number') return { score: hit };
  return {
    ungraded: query.unanswerable ? 'The query is unanswerable, so there is no answer to find.' : (fault ?? WAITING),
  };
}

/**
 * Works out every graded measure of one query's trials from the grades in their facts. The stage and
 * the report both use it, so a person's grade has the same effect as a machine's.
 * `emptyCounts`: a query for which nobody returned anything scores 0 although only people could grade it.
 */
export function scoreQuery(
  query: Query,
  trials: readonly TrialSummary[],
  { depth, relevantGrade, isHeadline }: GradeScale,
  emptyCounts = false,
): TrialSummary[] {
  const gradings = trials.flatMap(({ facts }) => facts.grading ?? []);
  const pool = poolGrades(gradings);
  const poolSettled = gradings.every(isSettled);
  const filled = gradings.filter(({ hits }) => hits.length > 0);
  // An empty or failed search counts only where one with results could have been graded.
  const gradable = filled.length > 0 ? filled.some(isSettled) : emptyCounts || gradings[0]?.grader !== 'people';

  return trials.map((trial) => {
    const { grading } = trial.facts;
    if (!grading || !isMade(trial)) return trial;
    const { hits } = grading;
    const measures = Object.fromEntries(
      Object.entries(trial.facts.measures).filter(([name]) => !GRADE_MEASURE.test(name)),
    );
    measures.duplicate_share = [hits.length - new Set(hits.map(({ group }) => group)).size, hits.length];
    measures.unjudged_share = [hits.filter(({ grade }) => grade === null).length, hits.length];
    if (gradable && isSettled(grading)) {
      const ranking = hits.map(({ grade, group }) => ({ grade: grade ?? 0, group }));
      const { hit, precision, reciprocalRank, recall, ndcg } = scoreRanking(ranking, pool, depth, relevantGrade);
      Object.assign(
        measures,
        ...(query.unanswerable
          ? [{ apparent_answers: Number(hit === 1 || hits.some(({ statesAnswer }) => statesAnswer)) }]
          : [
              { [`hit@${depth}`]: hit, [`precision@${depth}`]: precision, mrr: reciprocalRank },
              poolSettled && { [`recall@${depth}`]: recall, [`ndcg@${depth}`]: ndcg },
              flagMeasures(grading),
            ]),
      );
    }
    const measured = { ...trial, facts: { ...trial.facts, measures } };
    if (!isHeadline) return measured;
    const fault = grading.fault ?? gradings.find((other) => other.fault)?.fault;
    return withOutcome(measured, outcomeOf(query, measures[`hit@${depth}`], fault), hits.length > 0);
  });
}
