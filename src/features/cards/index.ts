import type { FactsOf, FieldsOf } from '../../core/facts.js';
import type { Feature } from '../feature.js';
import { detail, facts } from './facts.js';
import { type CardFields, cardPart } from './report/part.js';
import { cardSections } from './report/sections.js';
import { levels } from './report/tallies.js';
import { cardKinds } from './review.js';
import { settings } from './settings.js';

export { scoreLevel, takeCard } from './score.js';

declare module '../../config/schema.js' {
  interface Settings extends FieldsOf<typeof settings> {}
}
declare module '../../core/trial.js' {
  interface TrialFacts extends FactsOf<typeof facts> {}
  interface TrialDetail extends Partial<FieldsOf<typeof detail>> {}
}
declare module '../../report/types.js' {
  interface Report extends Partial<CardFields> {}
}

/** Scoring cards, for questions that have no one-line answer. */
export const cards: Feature = {
  settings,
  facts,
  detail,
  order: 40,
  report: cardPart,
  sections: cardSections,
  sectionsAt: 'headline',
  tallies: [levels],
  reviewKinds: cardKinds,
};
