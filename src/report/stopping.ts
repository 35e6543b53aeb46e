import { groupBy, sumKnown } from '../core/collections.js';
import { taskUsd } from '../core/trial.js';
import type { RunData } from './data.js';

/** A provider that early stopping ended. */
export interface Stopped {
  provider: string;
  /** The leader that it was surely behind; null if it ended because nothing was left to decide. */
  behind: string | null;
  /** How many queries it took to decide. */
  after_queries: number;
  trials_skipped: number;
  /** The skipped trials at the mean cost of those that were made. */
  saved_usd: number | null;
}

/** Who was stopped when, and what that saved. Null unless the run stops when it is decided. */
export function stoppedEarly({ run, scoring, trials }: RunData): Stopped[] | null {
  if (!run.design.stopWhenDecided) return null;
  const byProvider = groupBy(trials, ({ provider }) => provider);
  return scoring.stops.map(({ provider, behind, after }) => {
    const own = byProvider.get(provider) ?? [];
    const made = own.filter(({ state }) => state !== 'skipped' && state !== 'pending');
    const skipped = own.filter(({ state }) => state === 'skipped').length;
    const spent = sumKnown(made.map(taskUsd));
    const saved_usd = spent === null || made.length === 0 ? null : (spent / made.length) * skipped;
    return { provider, behind, after_queries: after, trials_skipped: skipped, saved_usd };
  });
}
