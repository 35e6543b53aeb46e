import * as z from 'zod';
import { holdingText } from '../../core/facts.js';

const mistakes = z.object({ missing: z.array(z.string()), extra: z.array(z.string()) });

/** The gold items that an answer lacks, and the wrong ones that it lists. */
export type ListMistakes = z.output<typeof mistakes>;

export const facts = { listMistakes: holdingText(mistakes) };
