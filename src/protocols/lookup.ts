import { allDone } from '../core/collections.js';
import { readsPages } from '../engine/pages/pages.js';
import { search } from '../engine/search.js';
import { answer, lacksText, NO_TEXT, recall, scoreAnswer } from '../features/answers/index.js';
import { exceptBuiltIn, searchByItself } from '../features/built-in/index.js';
import { byCriteria } from '../features/compare/index.js';
import { datePages } from '../features/dates/index.js';
import { gradeResults, traceAnswer, traceRecall } from '../features/grades/index.js';
import { checkAnswerCitations } from '../features/research/index.js';
import { defineProtocol, type Protocol } from './protocol.js';

/** One search; a model answers from the titles, dates and texts; a strict judge grades the answer. */
export const lookup: Protocol = defineProtocol({
  name: 'lookup',
  answeredBy: 'model',
  stages: {
    search: exceptBuiltIn(search),
    answer: exceptBuiltIn(answer),
    searchByItself: searchByItself('answer', () => 1),
    scoreAnswer: byCriteria(scoreAnswer),
    recall: exceptBuiltIn(byCriteria(recall)),
    checkAnswerCitations,
    datePages: exceptBuiltIn(datePages),
    traceAnswer,
    traceRecall,
    grades: exceptBuiltIn(gradeResults()),
  },
  headline: () => 'accuracy',
  async trial(step, trial) {
    if (trial.provider.api.builtIn) {
      const ungraded = await step.searchByItself();
      await step.checkAnswerCitations();
      return ungraded ? { ungraded } : step.scoreAnswer();
    }
    const hits = await step.search();
    if (lacksText(trial)) return { ungraded: NO_TEXT };
    if (readsPages(trial.session) && hits.length > 0) await step.datePages(hits);
    const { failure } = trial.facts;
    const searched = !trial.provider.record.baseline;
    const [answered] = await allDone([failure ? { read: [] } : step.answer(hits), searched && step.recall(hits)]);
    await step.checkAnswerCitations();
    if (searched) await step.traceAnswer('read' in answered ? answered.read : undefined, { recalled: true });
    return 'ungraded' in answered ? answered : step.scoreAnswer();
  },
});
