import * as z from 'zod';
import { figure, holdingText } from '../../core/facts.js';
import { LEVELS } from './card/card.js';
import { cardHash, readCard } from './card/format.js';

/** Stands for the card with this hash in a bundle that withholds texts. */
export const cardFor = (hash: string): string => `QUERY INTENT: withheld ${hash}\nCOMPLETENESS CRITERIA: Withheld?`;

export const facts = {
  /** Absent where the provider failed or nobody gave one. */
  level: figure(z.enum(LEVELS)),
  /** A hash of the card that the answer was held against. */
  card: holdingText(z.string(), (hash) => cardHash(readCard(cardFor(hash)))),
};

export const detail = {
  /** The card that the answer was held against, as text: the row's, or a person's correction of it. */
  card: z.string(),
  levelReason: z.string(),
  /** The card's questions as the judge answered them, where it did. */
  checks: z.array(z.object({ question: z.string(), met: z.boolean() })),
  /** What the judge was told of the results' dates, for a recency-aware query. */
  sources: z.string(),
};
