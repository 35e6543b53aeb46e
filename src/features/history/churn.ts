import { isMade, perProvider } from '../../core/trial.js';
import { pageOf } from '../../engine/judging/copies.js';
import type { RunData } from '../../report/data.js';
import type { Tally } from '../../report/tally.js';
import { meanKnown } from '../../stats/describe.js';

/** Hits are large, so they are read for a sample of the queries: about this many trials over all runs. */
const MOST_TRIALS = 4000;
const SAMPLE = { fewest: 10, most: 100 };

/** The first queries of the shuffled order, which are a random sample. */
export function churnSample({ queries, trials }: RunData, runs: number): string[] {
  const affordable = Math.floor((MOST_TRIALS * queries.size) / (trials.length * runs));
  return [...queries.keys()].slice(0, Math.min(SAMPLE.most, Math.max(SAMPLE.fewest, affordable)));
}

/** The trials of that sample. The key is its size. */
export const churnTrials: Tally = {
  name: 'churn',
  title: 'Pages compared between runs',
  unit: 'query',
  count({ queries }, size) {
    const sample = new Set([...queries.keys()].slice(0, Number(size)));
    return ({ queryId }) => sample.has(queryId);
  },
};

export type Pages = Map<string, Set<string>>;

/** By provider, the pages that its first pass returned for each query. A failed call says nothing about them. */
export async function pagesOf({ store, scoring, run }: RunData, queryIds: string[]): Promise<Map<string, Pages>> {
  const trials = (await store.trials.ofQueries(scoring.id, queryIds)).filter(
    (trial) => trial.repeat === 0 && trial.region === run.design.regions[0] && !trial.facts.failure && isMade(trial),
  );
  return new Map(
    [...perProvider(trials)].map(([name, own]) => [
      name,
      new Map(
        own.map(({ queryId, detail }) => [
          queryId,
          new Set(detail.hits.map((hit) => (hit.url || hit.id ? pageOf(hit) : hit.text))),
        ]),
      ),
    ]),
  );
}

/** The mean share of a query's pages that were replaced. Null if no query has any in both. */
export function churnBetween(before: Pages, after: Pages, queryIds: string[]): number | null {
  const shares = queryIds.flatMap((id) => {
    const [old, now] = [before.get(id), after.get(id)];
    if (!old || !now || old.size + now.size === 0) return [];
    return 1 - [...now].filter((page) => old.has(page)).length / Math.max(old.size, now.size);
  });
  return meanKnown(shares);
}
