import type { FieldsOf } from '../../core/facts.js';
import type { Feature } from '../feature.js';
import { detail } from './facts.js';
import { type AgentFields, agentPart, fetchSection } from './report.js';
import { settings } from './settings.js';

export { actAnew, runAgent } from './agent.js';
export { traceReading } from './findings.js';

declare module '../../config/schema.js' {
  interface Settings extends FieldsOf<typeof settings> {}
}
declare module '../../core/trial.js' {
  interface TrialDetail extends Partial<FieldsOf<typeof detail>> {}
}
declare module '../../report/types.js' {
  interface Report extends Partial<AgentFields> {}
}

/** An agent, built in or the user's own, that searches as it likes. */
export const agent: Feature = {
  settings,
  detail,
  order: 15,
  report: agentPart,
  sections: fetchSection,
  exportFields:
    () =>
    ({ detail }) => ({ transcript: detail.agent?.transcript, wall_ms: detail.agent?.wallMs }),
};
