import * as z from 'zod';
import { affecting } from '../../config/affects.js';
import { numeric, whole } from '../../config/values.js';

const weight = (usual: number) => numeric(z.number().min(0).max(1)).default(usual);

/** The defaults are those that Tavily publishes for its company-search benchmark. */
const weights = z
  .strictObject({ complete: weight(1), partial: weight(0.85), related: weight(0.15), irrelevant: weight(0) })
  .refine(
    ({ complete, partial, related, irrelevant }) => complete >= partial && partial >= related && related >= irrelevant,
    'expected weights that do not rise from complete to irrelevant',
  );

export const cardsSchema = z.strictObject({
  weights: weights.prefault({}).describe('What each level adds to card_score.'),
  stale_after_days: whole(0, 36_500).default(30).describe('A run warns of time-sensitive cards older than this.'),
});

export const settings = {
  cards: affecting('scores', cardsSchema.prefault({}).describe('How scoring cards are used.'), { described: true }),
};
