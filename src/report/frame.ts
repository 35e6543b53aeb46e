import type { Query } from '../core/query.js';
import { type Run, type Warning, warningsFrom } from '../core/run.js';
import { count } from '../core/words.js';
import { clustersOf, trafficOf } from '../queries/related.js';
import { estimate, PLAIN, type Unit, unevenness } from '../stats/clusters.js';
import type { Sample } from './types.js';

/** What each query counts for, by its id. There is none where all count the same, and each by itself. */
export type Frame = ReadonlyMap<string, Unit>;

/** Below this many clusters, the simulations do not vouch for the intervals. */
const FEWEST_CLUSTERS = 10;

const differ = (weights: number[]): boolean => weights.some((weight) => weight !== weights[0]);

/** `queries` are all those of the run, in its order. */
export function frameFor(queries: Query[], stopsEarly: boolean): Frame | undefined {
  const [weights, clusters] = [queries.map(trafficOf), clustersOf(queries)];
  if (!differ(weights) && clusters.every((cluster, at) => cluster === at)) return undefined;
  const ahead = stopsEarly ? unevenness(weights) : 1;
  return new Map(queries.map(({ id }, at) => [id, { weight: weights[at] ?? 1, cluster: clusters[at] ?? at, ahead }]));
}

/** The part of a run's data that a frame follows from. */
interface Asked {
  run: Run;
  queries: Map<string, Query>;
}

const known = new WeakMap<Asked['queries'], Frame | undefined>();

export function frameOf({ queries, run }: Asked): Frame | undefined {
  if (!known.has(queries)) known.set(queries, frameFor([...queries.values()], run.design.stopWhenDecided));
  return known.get(queries);
}

export function unitsOf(frame: Frame | undefined, queryIds: Iterable<string>): Unit[] | undefined {
  return frame && Array.from(queryIds, (id) => frame.get(id) ?? PLAIN);
}

export function sampleOf(data: Asked): Sample {
  const [units, queries] = [[...(frameOf(data)?.values() ?? [])], data.queries.size];
  if (units.length === 0) return { queries, clusters: queries, weighted: false, effective_size: queries };
  return {
    queries,
    clusters: new Set(units.map(({ cluster }) => cluster)).size,
    weighted: differ(units.map(({ weight }) => weight)),
    effective_size: estimate([], units, { wholes: units.map(() => 1) }).size,
  };
}

export function sampleWarnings({ queries: n, clusters, weighted, effective_size }: Sample): Warning[] {
  return warningsFrom({
    few_clusters:
      clusters < Math.min(n, FEWEST_CLUSTERS) &&
      `The ${n} queries form only ${count(clusters, 'cluster')}, so they can show little. Add queries on other subjects.`,
    heavy_queries:
      weighted &&
      clusters >= FEWEST_CLUSTERS &&
      effective_size < FEWEST_CLUSTERS &&
      `A few queries hold most of the weight, so the ${n} are worth about ${Math.round(effective_size)} equal ones.`,
  });
}
