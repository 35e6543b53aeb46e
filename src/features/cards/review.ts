import { isMade, type TrialSummary, withOutcome } from '../../core/trial.js';
import { listOf } from '../../core/words.js';
import type { Exhibit, HumanLabel, ReviewKind } from '../review/index.js';
import { LEVELS, weightOf } from './card/card.js';
import { canGrade, cardHash, cardOfRow, missingSections, readCard, writeCard } from './card/format.js';
import { cardSettingsOf } from './report/weights.js';

/** Why a person's word on a card takes its query out of the scores. */
export const SET_ASIDE = {
  rejected: 'A reviewer found the card wrong. Correct it in review, then run "searchproof rescore".',
  corrected: 'A reviewer has corrected the card since the answers were judged. Run "searchproof rescore".',
  unreadable: "A reviewer's correction of the card has no COMPLETENESS CRITERIA. Edit it again.",
};

const exhibit = (fields: Record<string, string | undefined>): Exhibit => ({
  fields: Object.entries(fields).flatMap(([name, text]) => (text ? { name, text } : [])),
});

function labelOn(trial: TrialSummary, kind: string, labels: Map<string, HumanLabel>): HumanLabel | undefined {
  if (!isMade(trial)) return undefined;
  return labels.get(trial.facts.judged?.find((judged) => judged.kind === kind)?.subject ?? '');
}

const levels: ReviewKind = {
  name: 'level',
  plural: 'levels',
  decides: ['card_score'],
  choices: [
    { value: 'Irrelevant', key: 'i', meaning: 'wrong entity or period, or a false premise accepted' },
    { value: 'Related', key: 'r', meaning: 'on the subject, but meets no partialness criterion' },
    { value: 'Partial', key: 'p', meaning: 'meets a partialness criterion' },
    { value: 'Complete', key: 'c', meaning: 'meets all the completeness criteria' },
  ],
  ordinal: true,
  guidelines: () => `Go through the card's questions for this answer, then give one level.
- Any irrelevance criterion that is met makes it Irrelevant.
- Where the card has a reference answer, judge how close the answer comes to it.
- Where source dates are shown, a fact counts as current only if its source is recent enough.`,
  exhibit: (query, { detail }) =>
    exhibit({ Query: query.query, Card: detail.card, 'Source dates': detail.sources, Answer: detail.answer }),
  relabel({ trials, scoring }, labels) {
    const { weights } = cardSettingsOf(scoring);
    return trials.map((trial) => {
      const given = labelOn(trial, 'level', labels)?.value;
      const level = LEVELS.find((known) => known === given);
      if (!level) return trial;
      const labelled = { ...trial, facts: { ...trial.facts, level } };
      return withOutcome(labelled, { score: weightOf(level, weights) }, !trial.facts.foundNothing);
    });
  },
};

function faultOf({ value, text }: HumanLabel, written: string, used: string | undefined): string | undefined {
  const corrected = text === undefined ? undefined : readCard(text);
  if (corrected && !canGrade(corrected)) return SET_ASIDE.unreadable;
  const wanted = corrected ? cardHash(corrected) : written;
  if (wanted !== used) return SET_ASIDE.corrected;
  return value === 'wrong' && wanted === written ? SET_ASIDE.rejected : undefined;
}

const cards: ReviewKind = {
  name: 'card',
  plural: 'cards',
  choices: [
    { value: 'wrong', key: 'n', meaning: 'not to be used as it was; its query is left out unless you correct it' },
    { value: 'verified', key: 'y', meaning: 'right, as it stands or as you corrected it' },
  ],
  ordinal: false,
  editable: 'Card',
  faultIn(corrected, before) {
    const card = readCard(corrected);
    // Without its heading, a section's questions would count towards the section above.
    const never = missingSections(readCard(before));
    const lost = missingSections(card).filter((heading) => !never.includes(heading));
    const lacks = [...new Set([...lost, ...(canGrade(card) ? [] : ['COMPLETENESS CRITERIA'])])];
    if (lacks.length === 0) return undefined;
    return `The card lacks the ${lacks.length > 1 ? 'headings' : 'heading'} ${listOf(lacks)}, or what belongs there. Put that back.`;
  },
  guidelines:
    () => `Check the card against its sources: the entity, the period, and every figure with its unit and currency.
Correct what is wrong, keeping the headings. The next rescore or run uses your text.`,
  exhibit(query) {
    const card = cardOfRow(query);
    return exhibit({ Query: query.query, Card: card && writeCard(card) });
  },
  relabel: ({ trials, queries }, labels) =>
    trials.map((trial) => {
      const label = labelOn(trial, 'card', labels);
      const query = queries.get(trial.queryId);
      const card = label && query && cardOfRow(query);
      const ungraded = label && card && faultOf(label, cardHash(card), trial.facts.card);
      if (ungraded) return withOutcome(trial, { ungraded }, false);
      if (!label || trial.score === null) return trial;
      const measures = { ...trial.facts.measures, card_score_verified: trial.score };
      return { ...trial, facts: { ...trial.facts, measures } };
    }),
};

/** Cards come last, so that they see people's levels, and a level given against a card that was set aside does not count. */
export const cardKinds: ReviewKind[] = [levels, cards];
