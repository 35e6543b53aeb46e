import { grading, isGraded } from '../stages/grades/grade.js';
import { traceAnswer } from '../stages/grades/trace.js';
import { dateHits, dating } from '../stages/pages/dates.js';
import { judgeRecall, lacksText, NO_TEXT, recall } from '../stages/recall.js';
import { search, searching } from '../stages/search.js';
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
