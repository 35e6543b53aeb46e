import { sumKnown } from '../core/collections.js';
import { isMade, perProvider, taskUsd } from '../core/trial.js';
import type { RunData } from './data.js';
import type { Stopped } from './types.js';

/** Who was stopped when, and what that saved. Null unless the run stops when it is decided. */
export function stoppedEarly({ run, scoring, trials }: RunData): Stopped[] | null {
  if (!run.design.stopWhenDecided) return null;
  const byProvider = perProvider(trials);
  return scoring.stops.map(({ provider, behind, after }) => {
    const own = byProvider.get(provider) ?? [];
    const made = own.filter(isMade);
    const skipped = own.filter(({ state }) => state === 'skipped').length;
    const spent = sumKnown(made.map(taskUsd));
    const saved_usd = spent === null || made.length === 0 ? null : (spent / made.length) * skipped;
    return { provider, behind, after_queries: after, trials_skipped: skipped, saved_usd };
  });
}
