import * as z from 'zod';
import { InputError } from '../core/errors.js';
import { suggest } from '../core/suggest.js';
import { checked, laidOver } from './issues.js';
import { label, numeric } from './values.js';

/** What a team's choice depends on, beside the evidence. */
export const decisionSchema = z.strictObject({
  margin_points: numeric(z.number().min(0).max(100))
    .default(2)
    .describe('A gap in the headline, in points, that is too small to matter.'),
  wrong_answer_usd: numeric(z.number().positive().max(1e9))
    .optional()
    .describe('What one failed task costs you, in dollars.'),
  tasks_per_month: numeric(z.number().positive().max(1e12)).optional().describe('How many tasks you run in a month.'),
  max_p95_ms: numeric(z.number().positive()).optional().describe('The longest p95 wait that you accept.'),
  current: label.optional().describe('The provider that you use today.'),
});

export type Decision = z.output<typeof decisionSchema>;

export const DEFAULT_DECISION: Decision = decisionSchema.parse({});

/** Why `current` cannot be set against the pick of these providers, if it cannot. */
export function unknownCurrent(
  { current }: Decision,
  providers: readonly { name: string; baseline?: boolean }[],
): string | undefined {
  const names = providers.filter(({ baseline }) => !baseline).map(({ name }) => name);
  if (current === undefined || names.includes(current)) return undefined;
  return `"current" is "${current}", which is not among the providers that this run compares. ${suggest(current, names)}`;
}

/** @throws InputError if `current` is not one of these providers. */
export function requireCurrent(...asked: Parameters<typeof unknownCurrent>): void {
  const message = unknownCurrent(...asked);
  if (message) throw new InputError(message);
}

/** `base` under the values that a flag, an option or a field gives. @throws InputError that names each bad one. */
export function decisionWith(base: Decision, given: object = {}): Decision {
  return checked(decisionSchema, laidOver(base, given), 'decision');
}
