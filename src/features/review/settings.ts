import * as z from 'zod';

export const reviewSettings = {
  guidelines: z
    .string()
    .optional()
    .describe('A text file that tells people how to grade. Changing it starts a new series.'),
};
