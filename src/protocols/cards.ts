import { fence } from '../engine/judging/fence.js';
import { readsPages } from '../engine/pages/pages.js';
import { search } from '../engine/search.js';
import { answer, flagLeaks } from '../features/answers/index.js';
import { scoreLevel, takeCard } from '../features/cards/index.js';
import { datePages } from '../features/dates/index.js';
import { gradeResults, traceAnswer } from '../features/grades/index.js';
import { defineProtocol, type Protocol } from './protocol.js';

const NO_CARD =
  'The row has no scoring card. Run "searchproof cards build", then "searchproof rescore --queries FILE".';

/** One search; a model answers from the top ten results; a judge holds the answer against the query's card. */
export const cards: Protocol = defineProtocol({
  name: 'cards',
  answeredBy: 'model',
  stages: { search, takeCard, flagLeaks, datePages, answer, scoreLevel, traceAnswer, grades: gradeResults() },
  headline: () => 'card_score',
  async trial(step, { session, query, facts }) {
    const found = await step.search();
    const card = await step.takeCard();
    if (!card) return { ungraded: NO_CARD };
    if (facts.failure) return { score: 0 };
    await step.flagLeaks();

    const hits = query.recency_aware || readsPages(session) ? await step.datePages(found) : found;
    // Of the card, the answering model learns at most this one word.
    const context = fence('temporal_intent', card.temporalIntent ?? 'time-sensitive');
    const view = query.recency_aware
      ? { prompt: 'card-answer-dated', dates: true, context }
      : { prompt: 'card-answer' };
    const answered = await step.answer(hits, { ...view, urls: true, results: 10 });
    if ('ungraded' in answered) return answered;

    const outcome = await step.scoreLevel(card, answered.answer, answered.read);
    await step.traceAnswer(answered.read);
    return outcome;
  },
});
