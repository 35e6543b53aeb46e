import type { FieldsOf } from '../../core/facts.js';
import type { Feature } from '../feature.js';
import { detail } from './facts.js';
import { unsearched } from './report.js';
import { settings } from './settings.js';

export { runAgent } from './agent.js';
export { estimateSearches, traceSearches } from './searches.js';

declare module '../../config/schema.js' {
  interface Settings extends FieldsOf<typeof settings> {}
}
declare module '../../core/trial.js' {
  interface TrialDetail extends Partial<FieldsOf<typeof detail>> {}
}

/** An agent, built in or the user's own, that searches as it likes. */
export const agent: Feature = {
  settings,
  detail,
  order: 15,
  report: async (data) => ({ warnings: unsearched(data) }),
  exportFields:
    () =>
    ({ detail }) => ({ transcript: detail.agent?.transcript, wall_ms: detail.agent?.wallMs }),
};
