import type { Hit } from '../core/hit.js';
import { answerFromHits, answering } from '../stages/answer.js';
import { scoreAnswer, scoringAnswers } from '../stages/answer-score.js';
import { checkAnswerCitations, citing } from '../stages/citations.js';
import { grading } from '../stages/grade.js';
import { traceAnswer } from '../stages/grade-trace.js';
import { dateHits, dating } from '../stages/pages-dates.js';
import { judgeRecall, lacksText, NO_TEXT, recall } from '../stages/recall.js';
import { search, searching } from '../stages/search.js';
import type { Protocol } from './protocol.js';

/** Of all that the provider sent, whatever the model reads of it. */
const snippetTokens = (hits: Hit[]): number =>
  hits.reduce((total, { title, text }) => total + title.length + text.length, 0) / 4;

/** One search; a model answers from the titles and texts; a strict judge grades the answer. */
export const lookup: Protocol = {
  name: 'lookup',
  stages: [searching, answering, scoringAnswers, recall, citing, dating, grading],
  headline: () => 'accuracy',
  async trial(trial) {
    const hits = await search(trial);
    if (lacksText(trial)) return { ungraded: NO_TEXT };
    await dateHits(trial);
    const answered = trial.facts.failure ? { answer: '', read: [] } : await answerFromHits(trial, hits);
    if (trial.detail.answer) await checkAnswerCitations(trial, trial.detail.answer);
    if (!trial.contender.record.baseline) {
      if (!trial.facts.failure) trial.measure('snippet_tokens', snippetTokens(hits));
      await judgeRecall(trial, hits);
      await traceAnswer(trial, 'read' in answered ? answered.read : undefined, { recalled: true });
    }
    return 'ungraded' in answered ? answered : scoreAnswer(trial);
  },
};
