import * as z from 'zod';
import { label, numeric } from '../../../config/values.js';
import type { Stage } from '../../../engine/stage.js';
import type { RunData } from '../../../report/data.js';

const rise = numeric(z.number().min(0)).optional();

export const limitsSchema = z.strictObject({
  only: z
    .preprocess((value) => [value].flat(), z.array(label))
    .optional()
    .describe('The providers that the gate watches. By default, all.'),
  min_score_percent: numeric(z.number().min(0).max(100)).optional().describe('A floor for the headline score.'),
  max_wait_rise_percent: rise.describe('How much longer than in the base run the p50 or p95 wait may be.'),
  max_cost_rise_percent: rise.describe('How much more than in the base run a query may cost.'),
});
export type Limits = z.output<typeof limitsSchema>;

export const settings = { gate: limitsSchema.optional().describe('What diff holds a run to.') };

/** The names of the run's providers that the gate looks at. */
export function watched({ providers }: RunData, { only }: Limits): string[] {
  return providers.map(({ name }) => name).filter((name) => !only?.length || only.includes(name));
}

/** Keeps the limits with the run, since the web app has no settings file. */
export const recordLimits: Stage = {
  async before({ store, runId, scoringId, config }) {
    const { gate } = config.settings;
    if (gate) await store.runs.note(runId, 'gate', gate, scoringId);
  },
};

/** The limits that stood when the run was last scored. */
export function recordedLimits({ events }: RunData): Limits {
  return limitsSchema.safeParse(events.findLast(({ kind }) => kind === 'gate')?.data).data ?? {};
}
