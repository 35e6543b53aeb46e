import { allDone } from '../core/collections.js';
import type { Hit } from '../core/hit.js';
import { answerFromHits, answering } from '../stages/answers/answer.js';
import { scoreAnswer, scoringAnswers } from '../stages/answers/score.js';
import { grading } from '../stages/grades/grade.js';
import { traceAnswer } from '../stages/grades/trace.js';
import { dateHits, dating } from '../stages/pages/dates.js';
import { judgeRecall, lacksText, NO_TEXT, recall } from '../stages/recall.js';
import { checkAnswerCitations, citing } from '../stages/research/citations.js';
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
    const { facts, detail, contender } = trial;
    const searched = !contender.record.baseline;
    if (searched && !facts.failure) trial.measure('snippet_tokens', snippetTokens(hits));
    const [answered] = await allDone([
      facts.failure ? { answer: '', read: [] } : answerFromHits(trial, hits),
      searched && judgeRecall(trial, hits),
    ]);
    if (detail.answer) await checkAnswerCitations(trial, detail.answer);
    if (searched) await traceAnswer(trial, 'read' in answered ? answered.read : undefined, { recalled: true });
    return 'ungraded' in answered ? answered : scoreAnswer(trial);
  },
};
