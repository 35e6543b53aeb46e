import { readsPages } from '../engine/pages/pages.js';
import { depthIn } from '../engine/rows.js';
import { search } from '../engine/search.js';
import { lacksText, NO_TEXT, recall } from '../features/answers/index.js';
import { byCriteria } from '../features/compare/index.js';
import { datePages } from '../features/dates/index.js';
import { gradeResults, isGraded, traceAnswer, traceRecall } from '../features/grades/index.js';
import { defineProtocol, type Protocol } from './protocol.js';

/** One search; the hits are judged. Where results are graded, the query's pool then decides the score. */
export const retrieval: Protocol = defineProtocol({
  name: 'retrieval',
  answeredBy: 'nobody',
  stages: {
    search,
    datePages,
    recall: byCriteria(recall),
    traceAnswer,
    traceRecall,
    grades: gradeResults({ isHeadline: true }),
  },
  headline: (setup) => `${isGraded(setup) ? 'hit' : 'ar'}@${depthIn(setup)}`,
  async trial(step, trial) {
    const hits = await step.search();
    if (readsPages(trial.session) && hits.length > 0) await step.datePages(hits);
    const outcome = lacksText(trial) ? { ungraded: NO_TEXT } : await step.recall(hits);
    if (isGraded(trial.session)) await step.traceAnswer(undefined, { recalled: true });
    return outcome;
  },
});
