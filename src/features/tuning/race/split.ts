import { groupBy } from '../../../core/collections.js';
import type { Query } from '../../../core/query.js';
import { clustersOf } from '../../../queries/related.js';
import { FEWEST_QUERIES } from '../../../report/decision/contest.js';

/** With more, confirming would cost more than it tells. */
const MOST_KEPT = 400;

export const scoredIn = (queries: readonly Query[]): number => queries.filter((it) => !it.unanswerable).length;

/** Keeps a quarter of the queries from the race, from the end of their order. Related ones stay together where they can. */
export function split(queries: Query[]): { raced: Query[]; kept: Query[] } {
  const scored = scoredIn(queries);
  const wanted = Math.min(MOST_KEPT, Math.max(FEWEST_QUERIES, Math.round(scored / 4)));
  const clusters = clustersOf(queries);
  // A cluster's place is that of its first query, so that a large one is no likelier to be kept than a small one.
  const groups = [...groupBy(queries.entries(), ([at]) => clusters[at]).values()].map((own) => own.map(([, it]) => it));
  const kept = new Set<Query>();
  let held = 0;
  for (const group of [...groups.toReversed(), ...queries.toReversed().map((query) => [query])]) {
    const fresh = group.filter((query) => !kept.has(query));
    if (held === wanted || held + scoredIn(fresh) > wanted) continue;
    for (const query of fresh) kept.add(query);
    held += scoredIn(fresh);
  }
  return { raced: queries.filter((query) => !kept.has(query)), kept: queries.filter((query) => kept.has(query)) };
}
