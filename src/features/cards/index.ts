import type { Feature } from '../feature.js';
import { detail, facts } from './facts.js';
import { type CardFields, cardPart } from './report/part.js';
import { cardSections } from './report/sections.js';
import { levels } from './report/tallies.js';
import { cardKinds } from './review.js';
import { settings } from './settings.js';

export { scoreLevel, takeCard } from './score.js';

declare module '../feature.js' {
  interface Declared {
    cards: { settings: typeof settings; facts: typeof facts; detail: typeof detail; report: CardFields };
  }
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
