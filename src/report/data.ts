import { byText } from '../core/collections.js';
import type { Query } from '../core/query.js';
import { isSkipped, type ProviderRecord, type Run, type RunEvent, type Scoring, trialKeys } from '../core/run.js';
import { blankTrial, keyOf, type TrialSummary } from '../core/trial.js';
import type { StoredSet } from '../store/sets.js';
import type { Store } from '../store/store.js';

/** What the store holds on one scoring of a run. */
export interface RunData {
  store: Store;
  run: Run;
  scoring: Scoring;
  set: StoredSet;
  /** Those that were asked, by id, in their shuffled order. */
  queries: Map<string, Query>;
  /** By band, then by name. */
  providers: ProviderRecord[];
  /** Every trial, pending ones too, in the order of the queries. */
  trials: TrialSummary[];
  /** Those of the run and of this scoring, oldest first. */
  events: RunEvent[];
}

/** A trial that still waits for its query's pooled steps is pending. */
export function asReported<T extends TrialSummary>(trial: T): T {
  return trial.facts.pooled === false ? { ...trial, state: 'pending', score: null } : trial;
}

export async function loadRunData(store: Store, run: Run, chosen?: Scoring): Promise<RunData> {
  const scoring = chosen ?? (await store.runs.latestScoring(run.id));
  const set = await store.sets.get(scoring.setVersion);
  const rows = new Map(set.queries.map((query) => [query.id, query]));
  const queries = new Map(run.design.queryIds.flatMap((id) => rows.get(id) ?? []).map((query) => [query.id, query]));
  const providers = scoring.providers.toSorted(
    (a, b) => byText(a.band, b.band) || byText(a.name.toLowerCase(), b.name.toLowerCase()) || byText(a.name, b.name),
  );
  const stored = new Map((await store.trials.summaries(scoring.id)).map((trial) => [keyOf(trial), trial]));
  const trials = [...queries.values()].flatMap((query, position) =>
    trialKeys(run.design, providers, query).map((key) =>
      asReported(
        stored.get(keyOf(key)) ?? blankTrial(key, isSkipped(scoring, key.provider, position) ? 'skipped' : 'pending'),
      ),
    ),
  );
  const events = (await store.runs.events(run.id)).filter(
    ({ scoringId }) => scoringId === null || scoringId === scoring.id,
  );
  return { store, run, scoring, set, queries, providers, trials, events };
}
