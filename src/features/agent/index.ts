import type { Feature } from '../feature.js';
import { detail } from './facts.js';
import { type AgentFields, agentPart, fetchSection } from './report.js';
import { settings } from './settings.js';

export { actAnew, runAgent } from './agent.js';
export { traceReading } from './findings.js';

declare module '../feature.js' {
  interface Declared {
    agent: { settings: typeof settings; detail: typeof detail; report: AgentFields };
  }
}

/** An agent, built in or the user's own, that searches as it likes. */
export const agent: Feature = {
  settings,
  detail,
  order: 15,
  report: agentPart,
  sections: fetchSection,
  unverifiable: ({ stages }) =>
    'agent' in stages && "What the user's own agent asked, answered and spent: its code is never run.",
  exportFields:
    () =>
    ({ detail }) => ({ transcript: detail.agent?.transcript, wall_ms: detail.agent?.wallMs }),
};
