import { isSkipped, type Run } from '../../core/run.js';
import type { Store } from '../../store/store.js';

export interface RunProgress {
  complete: boolean;
  providers: { name: string; done: number; errors: number; total: number }[];
  spentUsd: number;
  /** How long ago the latest call began. */
  idleMs: number | null;
}

/** How far a run has come, as the store knows it, whichever process makes it. */
export async function progressOf(store: Store, { id, design }: Run, now = Date.now()): Promise<RunProgress> {
  const scoring = await store.runs.latestScoring(id);
  const counts = await store.trials.counts(scoring.id);
  const providers = scoring.providers.map(({ name }) => {
    const own = counts.filter(({ provider, state }) => provider === name && state !== 'pending');
    const done = own.reduce((sum, { trials }) => sum + trials, 0);
    const asked = design.queryIds.filter((_, position) => !isSkipped(scoring, name, position)).length;
    const total = asked * design.repeats * design.regions.length;
    return { name, done, errors: own.find(({ state }) => state === 'error')?.trials ?? 0, total };
  });
  const lastCallAt = await store.explore.lastCallAt(id);
  return {
    complete: scoring.complete,
    providers,
    spentUsd: await store.exchanges.chargedUsd(id),
    idleMs: lastCallAt === null ? null : Math.max(0, now - lastCallAt),
  };
}
