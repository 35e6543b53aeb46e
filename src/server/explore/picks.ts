import { LRUCache } from 'lru-cache';
import type { Decision } from '../../config/decision.js';
import type { Run } from '../../core/run.js';
import { loadReportData } from '../../protocols/composed.js';
import { measure } from '../../report/core.js';
import type { Verdict } from '../../report/decision/types.js';
import type { Store } from '../../store/store.js';
import { shownScoring } from './shown.js';

/** A run's verdicts, as short as the list of runs shows them. */
export interface PicksReply {
  headline: string;
  /** `score` is the pick's headline, and `alone` says that its band has no other provider. */
  bands: (Pick<Verdict, 'band' | 'pick' | 'status'> & { score: number | null; alone: boolean })[];
}

/** Each is small, and working one out means reading its whole run. */
const known = new LRUCache<string, PicksReply>({ max: 5000 });

export async function picksOf(store: Store, run: Run, decision: Decision): Promise<PicksReply> {
  const scoring = await shownScoring(store, run);
  const key = JSON.stringify([
    await store.explore.ownRevision(run.id, scoring.id),
    await store.explore.humanLabels(),
    decision,
  ]);
  const kept = known.get(key);
  if (kept) return kept;
  const { verdicts, providers } = (await measure(await loadReportData(store, run, scoring)))(decision);
  const { headline } = scoring;
  const bands = verdicts.map(({ band, pick, status }) => ({
    band,
    pick,
    status,
    score: providers.find(({ name }) => name === pick)?.metrics[headline]?.value ?? null,
    alone: providers.filter((it) => it.band === band && !it.baseline).length === 1,
  }));
  if (scoring.complete) known.set(key, { headline, bands });
  return { headline, bands };
}
