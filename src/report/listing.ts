import { canonicalJson, type JsonObject } from '../core/json.js';
import { isSkipped, type ProtocolName, type Run, type RunDesign, type Scoring, scoredIds } from '../core/run.js';
import { sum } from '../stats/describe.js';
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
  /** How many times it has been scored. */
  scorings: number;
}

/** A trial that a stop has spared is not waited for. */
async function pendingIn(store: Store, design: RunDesign, scoring: Scoring): Promise<number> {
  const scored = new Set(scoredIds(design, scoring));
  const asked = scoring.providers.map(
    ({ name }) => design.queryIds.filter((id, at) => scored.has(id) && !isSkipped(scoring, name, at)).length,
  );
  const done = (await store.trials.counts(scoring.id)).map((row) => (row.state === 'pending' ? 0 : row.trials));
  return Math.max(0, sum(asked) * design.repeats * design.regions.length - sum(done));
}

/** Newest first. */
export async function listRuns(store: Store): Promise<RunListing[]> {
  const listings: RunListing[] = [];
  for (const { id, createdAt, design } of await store.runs.list()) {
    const scoring = await store.runs.latestScoring(id);
    const { series, providers, complete } = scoring;
    const queries = scoredIds(design, scoring).length;
    const trials = queries * providers.length * design.repeats * design.regions.length;
    const pending = complete ? 0 : await pendingIn(store, design, scoring);
    const names = providers.map(({ name }) => name);
    listings.push({
      id,
      created_at: createdAt,
      series,
      protocol: design.protocol,
      queries,
      providers: names,
      complete,
      trials,
      pending,
      scorings: scoring.number,
    });
  }
  return listings;
}

/** One way in which a run was scored. `RUN@number` names it. */
export interface ScoringListing {
  number: number;
  scored_at: string;
  series: string;
  set_version: string;
  queries: number;
  providers: string[];
  complete: boolean;
  /** The settings that differ from those of the scoring before it. */
  changed: string[];
}

/** Oldest first. */
export async function listScorings(store: Store, { id, design }: Run): Promise<ScoringListing[]> {
  const settingsOf = ({ method, setVersion, providers }: Scoring): JsonObject => ({
    ...method,
    queries: setVersion,
    providers: providers.map(({ name }) => name).sort(),
  });
  return (await store.runs.scorings(id)).map((scoring, at, all) => {
    const [was, is] = [settingsOf(all[at - 1] ?? scoring), settingsOf(scoring)];
    return {
      number: scoring.number,
      scored_at: scoring.createdAt,
      series: scoring.series,
      set_version: scoring.setVersion,
      queries: scoredIds(design, scoring).length,
      providers: scoring.providers.map(({ name }) => name),
      complete: scoring.complete,
      changed: Object.keys({ ...was, ...is }).filter((name) => canonicalJson(was[name]) !== canonicalJson(is[name])),
    };
  });
}
