import { noting } from '../../engine/stage.js';
import type { Feature } from '../feature.js';
import { uncheckedAspects } from './aspects.js';
import { detail, facts } from './facts.js';
import { measureText } from './lengths.js';
import { onGold } from './report/gold-rows.js';
import { lengthSection } from './report/lengths.js';
import { type AnswerFields, answerPart } from './report/part.js';
import { recallSection } from './report/recall-section.js';
import { answerSections } from './report/sections.js';
import { leaks } from './report/tallies.js';
import { answerKind } from './review.js';

export { answer, answerFindings, faultOf, fenceQuery, instructions, seesDates, sourcesMatter } from './answer.js';
export { answerByRules, estimateAnswerJudging, judgeAnswer } from './judge.js';
export { flagLeaks, lacksText, leaksIn, NO_TEXT, rankByRules, recall, recallByRules } from './recall.js';
export { judgeHits } from './recall-judge.js';
export { recallsInPool } from './recall-ranks.js';
export { scoreAnswer, scoreAnswerAlone } from './score.js';

declare module '../feature.js' {
  interface Declared {
    answers: { facts: typeof facts; detail: typeof detail; report: AnswerFields };
  }
}

/** A model answers from the hits, and a judge checks answers and hits against the query's criteria. */
export const answers: Feature = {
  facts,
  detail,
  order: 10,
  stage: { ...measureText, ...noting(uncheckedAspects) },
  report: answerPart,
  sections: (report) => [recallSection(report), lengthSection(report), ...answerSections(report)],
  tallies: [leaks, onGold],
  reviewKinds: [answerKind],
  exportFields:
    () =>
    ({ detail }) => ({ reason: detail.answerReason ?? null }),
};
