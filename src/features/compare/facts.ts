import * as z from 'zod';
import { figure } from '../../core/facts.js';

/** From A being better to B being better. */
export const WINNERS = ['A', 'TIE', 'B'] as const;
export type Winner = (typeof WINNERS)[number];

/** One comparison, as one of its two trials has it. */
const duel = z.object({
  rival: z.string(),
  /** Null where the judge gave none. Two failed calls both lose. */
  result: z.enum(['win', 'tie', 'loss']).nullable(),
  /** Absent where a failure or equal outputs decided it with no call. */
  judged: z
    .object({
      /** As in `facts.judged`. */
      subject: z.string(),
      /** Which of the two this trial is to people, and in the judge's first reading. */
      side: z.enum(['A', 'B']),
      /** How many of the judges' readings chose the output shown first, and how many the other. */
      positions: z.tuple([z.number(), z.number()]),
      /** The characters of this trial's output, and of its rival's. */
      lengths: z.tuple([z.number(), z.number()]),
    })
    .optional(),
});
export type Duel = z.output<typeof duel>;

export const facts = { duels: figure(z.array(duel)) };

export const detail = {
  /** For each of `duels`: why it ended so, in words that hold from this trial's side. */
  duelReasons: z.array(z.array(z.string())),
};
