import './protocols/features.js';
import { findDecision, findStore } from './config/config.js';
import { type Decision, requireCurrent } from './config/decision.js';
import type { Place } from './config/source.js';
import { buildReport } from './protocols/composed.js';
import type { Report } from './report/types.js';
import { withStore } from './store/store.js';

export { InputError } from './core/errors.js';
export type { Agent, AgentAnswer } from './features/agent/own.js';
export { defineProvider, type ProviderDefinition } from './providers/define-provider.js';
export type { Report } from './report/types.js';
export { type RescoreOptions, rescore } from './run/rescore.js';
export { type RunOptions, type RunResult, run } from './run/run.js';

/** The JSON report of a stored run; by default, of the latest. `decision` goes over the settings of that name. */
export async function report(options: Place & { run?: string; decision?: Partial<Decision> } = {}): Promise<Report> {
  const decision = await findDecision(options, options.decision);
  return withStore(await findStore(options), { create: false }, async (store) => {
    const made = await buildReport(store, await store.runs.find(options.run), decision);
    requireCurrent(decision, made.providers);
    return made;
  });
}
