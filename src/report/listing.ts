import type { ProtocolName } from '../core/run.js';
import type { Store } from '../store/store.js';

/** One line of the list of runs. */
export interface RunListing {
  id: string;
  created_at: string;
  series: string;
  protocol: ProtocolName;
  queries: number;
  providers: string[];
  complete: boolean;
  trials: number;
  pending: number;
}

/** Newest first. */
export async function listRuns(store: Store): Promise<RunListing[]> {
  const listings: RunListing[] = [];
  for (const { id, createdAt, design } of await store.runs.list()) {
    const { id: scoringId, series, providers, complete } = await store.runs.latestScoring(id);
    const trials = design.queryIds.length * providers.length * design.repeats * design.regions.length;
    const counts = complete ? [] : await store.trials.counts(scoringId);
    const pending = complete
      ? 0
      : counts.reduce((left, row) => left - (row.state === 'pending' ? 0 : row.trials), trials);
    const names = providers.map(({ name }) => name);
    listings.push({
      id,
      created_at: createdAt,
      series,
      protocol: design.protocol,
      queries: design.queryIds.length,
      providers: names,
      complete,
      trials,
      pending,
    });
  }
  return listings;
}
