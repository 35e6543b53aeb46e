import { fence } from '../engine/judging/fence.js';
import { readsPages } from '../engine/pages/pages.js';
import { search, searching } from '../engine/search.js';
import { answerFromHits, answering } from '../features/answers/answer.js';
import { flagLeaks } from '../features/answers/recall.js';
import { scoreLevel, scoringCards, takeCard } from '../features/cards/score.js';
import { dating, withPageDates } from '../features/dates/dates.js';
import { grading } from '../features/grades/grade.js';
import { traceAnswer } from '../features/grades/trace.js';
import type { Protocol } from './protocol.js';

const NO_CARD =
  'The row has no scoring card. Run "searchproof cards build", then "searchproof rescore --queries FILE".';

/** One search; a model answers from the top ten results; a judge holds the answer against the query's card. */
export const cards: Protocol = {
  name: 'cards',
  stages: [searching, dating, answering, scoringCards, grading],
  headline: () => 'card_score',
  async trial(trial) {
    const { session, query, facts } = trial;
    const found = await search(trial);
    const card = await takeCard(trial);
    if (!card) return { ungraded: NO_CARD };
    if (facts.failure) return { score: 0 };
    flagLeaks(trial, found);

    const hits = query.recency_aware || readsPages(session) ? await withPageDates(trial, found) : found;
    // Of the card, the answering model learns at most this one word.
    const context = fence('temporal_intent', card.temporalIntent ?? 'time-sensitive');
    const view = query.recency_aware
      ? { prompt: 'card-answer-dated', dates: true, context }
      : { prompt: 'card-answer' };
    const answered = await answerFromHits(trial, hits, { ...view, urls: true, results: 10 });
    if ('ungraded' in answered) return answered;

    const outcome = await scoreLevel(trial, card, answered.answer, answered.read);
    await traceAnswer(trial, answered.read);
    return outcome;
  },
};
