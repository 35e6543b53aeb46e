import { keyOf } from '../../core/trial.js';
import type { Feature } from '../feature.js';
import { detail, facts } from './facts.js';
import { withFoundPages } from './report/found.js';
import { missesOf } from './report/misses.js';
import { type GradeFields, gradePart } from './report/part.js';
import { gradeSections } from './report/sections.js';
import { misses, results } from './report/tallies.js';
import { passages } from './review.js';
import { settings } from './settings.js';

export { gradeResults, isGraded, refuseGrades } from './grade.js';
export { judgePassage } from './judge.js';
export { type Passage, passageSubject, ruleGrader, rulesCanGrade } from './passage.js';
export { gradesOf } from './report/pool.js';
export { traceAnswer, traceRecall } from './trace.js';

declare module '../feature.js' {
  interface Declared {
    grades: { settings: typeof settings; facts: typeof facts; detail: typeof detail; report: GradeFields };
  }
}

/** Grades for each result in a query's pool, and the causes of misses. */
export const grades: Feature = {
  settings,
  facts,
  detail,
  order: 20,
  amend: withFoundPages,
  report: gradePart,
  sections: gradeSections,
  tallies: [results, misses],
  reviewKinds: [passages],
  unverifiable: (_, { method }) =>
    'qrels' in method && 'The grades that come from qrels: that file is not in the bundle.',
  exportFields(data) {
    const found = missesOf(data);
    return (trial) => {
      const graded = trial.facts.grading?.hits;
      const hits = graded && trial.detail.hits.map((hit, rank) => ({ ...hit, grade: graded[rank]?.grade ?? null }));
      return { miss: found.get(keyOf(trial)) ?? null, ...(hits && { hits }) };
    };
  },
};
