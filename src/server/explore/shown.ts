import type { Run, Scoring } from '../../core/run.js';
import type { Store } from '../../store/store.js';

/** The scoring that the app shows. One that was left unfinished does not hide the last finished one. */
export async function shownScoring(store: Store, { id }: Run): Promise<Scoring> {
  const latest = await store.runs.latestScoring(id);
  if (latest.complete || latest.number === 1 || (await store.isHeld(id))) return latest;
  return (await store.runs.lastFinishedScoring(id)) ?? latest;
}
