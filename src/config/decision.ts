import * as z from 'zod';
import { label, numeric } from './values.js';

/** What a team's choice depends on, beside the evidence. */
export const decisionSchema = z.strictObject({
  margin_points: numeric(z.number().min(0).max(100))
    .default(2)
    .describe('A gap in the headline, in points, that is too small to matter.'),
  wrong_answer_usd: numeric(z.number().min(1e-9).max(1e9))
    .optional()
    .describe('What one failed task costs you, in dollars.'),
  tasks_per_month: numeric(z.number().positive().max(1e12)).optional().describe('How many tasks you run in a month.'),
  max_p95_ms: numeric(z.number().positive()).optional().describe('The longest p95 wait that you accept.'),
  current: label.optional().describe('The provider that you use today.'),
});

export type Decision = z.output<typeof decisionSchema>;

export const DEFAULT_DECISION: Decision = decisionSchema.parse({});
