import { depthOf } from '../../../config/row-config.js';
import { groupBy } from '../../../core/collections.js';
import { keyOf, type TrialSummary } from '../../../core/trial.js';
import type { RunData } from '../../../report/data.js';
import type { Grading } from '../facts.js';
import { type GradeScale, scoreQuery } from '../scores.js';

export function scaleOf({ run, scoring }: RunData): GradeScale {
  const relevantGrade = Number(scoring.method.relevant_grade ?? 3);
  return {
    depth: depthOf(run.design.results, scoring.providers),
    relevantGrade,
    isHeadline: scoring.headline.startsWith('hit@'),
  };
}

/** The run's trials, in order, scored again after `change` has given some of them new grades. */
export function regrade(data: RunData, change: (grading: Grading, queryId: string) => Grading): TrialSummary[] {
  const touched = new Set<string>();
  const trials = data.trials.map((trial) => {
    const grading = trial.facts.grading && change(trial.facts.grading, trial.queryId);
    if (grading === trial.facts.grading) return trial;
    touched.add(trial.queryId);
    return { ...trial, facts: { ...trial.facts, grading } };
  });
  // Once people have graded all that waited, a query for which nobody returned anything is a miss, not a gap.
  const theirs = trials.flatMap(({ facts: { grading } }) => (grading?.grader === 'people' ? grading.hits : []));
  const byPeople = theirs.length > 0 && theirs.every(({ grade }) => grade !== null);
  const scored = [...groupBy(trials, ({ queryId }) => queryId)].flatMap(([id, own]) => {
    const query = data.queries.get(id);
    const bare = byPeople && own.every(({ facts }) => !facts.grading?.hits.length);
    return query && (bare || touched.has(id)) ? scoreQuery(query, own, scaleOf(data), byPeople) : [];
  });
  const byKey = new Map(scored.map((trial) => [keyOf(trial), trial]));
  return trials.map((trial) => byKey.get(keyOf(trial)) ?? trial);
}
