import * as z from 'zod';
import { addressFor, figure, holdingText } from '../../core/facts.js';
import { digest } from '../../core/json.js';

/** What an answer was checked against. `gold` is criteria that state the fact. */
const basis = z.enum(['gold', 'card', 'evidence']);
export type AnswerBasis = z.output<typeof basis>;

/** A hit that looks like a copy of the answer key. Its rank counts from 1. */
const leak = z.object({ rank: z.number(), url: z.string(), sign: z.enum(['dataset_page', 'question_with_answer']) });
export type Leak = z.output<typeof leak>;

export const facts = {
  /** The answer says that it has none. */
  declined: figure(z.boolean()),
  /** It was given with no hit to go by. */
  foundNothing: figure(z.boolean()),
  answerBasis: figure(basis),
  leaks: holdingText(z.array(leak), (leaks) =>
    leaks.map(({ rank, sign, url }) => ({ rank, sign, url: addressFor(digest(url, 8)) })),
  ),
  /** Its hits are judged for answer recall together with the other providers'. */
  recalledInPool: figure(z.boolean()),
  /** Where a panel judged the hits: on how many it was unanimous, and of how many. */
  recallAgreement: figure(z.tuple([z.number(), z.number()])),
};

export const detail = {
  /** The judge's reason for its grade. */
  answerReason: z.string(),
};
