import { search, searching } from '../engine/search.js';
import { judgeRecall, lacksText, NO_TEXT, recall } from '../features/answers/recall.js';
import { dateHits, dating } from '../features/dates/dates.js';
import { grading, isGraded } from '../features/grades/grade.js';
import { traceAnswer } from '../features/grades/trace.js';
import type { Protocol } from './protocol.js';

/** One search; the hits are judged. Where results are graded, the query's pool then decides the score. */
export const retrieval: Protocol = {
  name: 'retrieval',
  stages: [searching, dating, recall, grading],
  headline: (setup) => `${isGraded(setup) ? 'hit' : 'ar'}@${setup.config.settings.results}`,
  async trial(trial) {
    const hits = await search(trial);
    await dateHits(trial);
    const outcome = lacksText(trial) ? { ungraded: NO_TEXT } : await judgeRecall(trial, hits);
    if (isGraded(trial.session)) await traceAnswer(trial, undefined, { recalled: true });
    return outcome;
  },
};
