import { allDone } from '../core/collections.js';
import type { Hit } from '../core/hit.js';
import { search, searching } from '../engine/search.js';
import { answerFromHits, answering } from '../features/answers/answer.js';
import { judgeRecall, lacksText, NO_TEXT, recall } from '../features/answers/recall.js';
import { scoreAnswer, scoringAnswers } from '../features/answers/score.js';
import { dateHits, dating } from '../features/dates/dates.js';
import { grading } from '../features/grades/grade.js';
import { traceAnswer } from '../features/grades/trace.js';
import { checkAnswerCitations, citing } from '../features/research/citing.js';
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
    const { facts, detail, provider } = trial;
    const searched = !provider.record.baseline;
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
