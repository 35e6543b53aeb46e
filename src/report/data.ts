import type { Registry } from '../config/registry.js';
import { byText } from '../core/collections.js';
import { RUN_SCOPE } from '../core/exchange.js';
import type { JsonObject } from '../core/json.js';
import type { Query } from '../core/query.js';
import {
  isSkipped,
  type ProviderRecord,
  type Run,
  type RunEvent,
  type Scoring,
  scoredRows,
  trialKeys,
} from '../core/run.js';
import { blankTrial, keyOf, type Trial, type TrialKey, type TrialSummary } from '../core/trial.js';
import type { Rectified } from '../stats/ppi.js';
import type { StoredSet } from '../store/sets.js';
import type { Store } from '../store/store.js';
import { type Attempts, attemptsIn } from './waits.js';

/** What a feature does with a run's data, before and beside its report. */
export interface DataFeature {
  /** Changes the trials that reports see, as people's labels do. */
  amend?(data: RunData): Promise<RunData>;
  /** The fields that it adds to each trial's row in an export. */
  exportFields?(data: RunData): (trial: Trial) => JsonObject;
}

/** What the store holds on one scoring of a run. */
export interface RunData {
  registry: Registry<DataFeature>;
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
  attempts: Attempts;
  /** Those of the run and of this scoring, oldest first. */
  events: RunEvent[];
  /** By provider, where people have labelled enough: its headline scores, corrected for the judge's errors. */
  corrected?: Map<string, Rectified>;
}

/** A trial that still waits for its query's pooled steps is pending. */
export function asReported<T extends TrialSummary>(trial: T): T {
  return trial.facts.pooled === false ? { ...trial, state: 'pending', score: null } : trial;
}

/** Each stored trial goes straight to its place, and shares its key's strings with the others: a large run is held only once. */
async function loadTrials(
  store: Store,
  { design }: Run,
  scoring: Scoring,
  providers: ProviderRecord[],
  scored: ReadonlyMap<string, Query>,
): Promise<TrialSummary[]> {
  const { queryIds } = design;
  const lanes = trialKeys(design, providers, { id: '' });
  const positions = new Map(queryIds.map((id, position) => [id, position]));
  const laneOf = new Map(lanes.map((key, lane) => [keyOf(key), lane]));
  const keyAt = (index: number): TrialKey => {
    const { provider, repeat, region } = lanes[index % lanes.length] ?? RUN_SCOPE;
    return { queryId: queryIds[Math.floor(index / lanes.length)] ?? '', provider, repeat, region };
  };
  const found = new Array<TrialSummary | undefined>(queryIds.length * lanes.length).fill(undefined);
  for await (const page of store.trials.pages(scoring.id)) {
    for (const trial of page) {
      const [position, lane] = [positions.get(trial.queryId), laneOf.get(keyOf({ ...trial, queryId: '' }))];
      if (position === undefined || lane === undefined) continue;
      const index = position * lanes.length + lane;
      found[index] = asReported(Object.assign(trial, keyAt(index)));
    }
  }
  const trials = found.map((trial, index) => {
    if (trial) return trial;
    const key = keyAt(index);
    return blankTrial(key, isSkipped(scoring, key.provider, Math.floor(index / lanes.length)) ? 'skipped' : 'pending');
  });
  return scored.size < queryIds.length ? trials.filter(({ queryId }) => scored.has(queryId)) : trials;
}

export async function readRun(
  registry: RunData['registry'],
  store: Store,
  run: Run,
  chosen?: Scoring,
): Promise<RunData> {
  const scoring = chosen ?? (await store.runs.lastFinishedScoring(run.id)) ?? (await store.runs.latestScoring(run.id));
  const set = await store.sets.get(scoring.setVersion);
  const queries = new Map(scoredRows(run.design, scoring, set.queries).map((query) => [query.id, query]));
  const providers = scoring.providers.toSorted(
    (a, b) => byText(a.band, b.band) || byText(a.name.toLowerCase(), b.name.toLowerCase()) || byText(a.name, b.name),
  );
  const trials = await loadTrials(store, run, scoring, providers, queries);
  const events = (await store.runs.events(run.id)).filter(
    ({ scoringId }) => scoringId === null || scoringId === scoring.id,
  );
  const attempts = await attemptsIn(store, run);
  return { registry, store, run, scoring, set, queries, providers, trials, attempts, events };
}

/** The data as reports see it, once the features have amended it. */
export async function amended(given: RunData): Promise<RunData> {
  let data = given;
  for (const { amend } of data.registry.features) data = (await amend?.(data)) ?? data;
  return data;
}
