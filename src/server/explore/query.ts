import type { Query } from '../../core/query.js';
import { sourceOf } from '../../core/run.js';
import { keyOf, type Trial, type TrialSummary } from '../../core/trial.js';
import { hasPool } from '../../features/review/found-pages.js';
import { type Gradable, gradableOn } from '../../features/review/gradable.js';
import type { RunData } from '../../report/data.js';
import type { ExchangeSummary } from '../../store/explore.js';
import type { ExplainedTrial } from './query-index.js';

/** One pass over the queries: a repeat, from a region. */
export type Pass = Pick<TrialSummary, 'repeat' | 'region'>;

/** One query with every provider's trial in one pass. */
export interface QueryEvidence {
  query: Query;
  passes: Pass[];
  /** The place in `passes` of the one that is shown. */
  pass: number;
  trials: (Trial & ExplainedTrial)[];
  /** The labels of people that replace the machine's, by subject. */
  labels: Record<string, string>;
  /** Whether the run has a pool to add pages to. */
  pooled: boolean;
  /** In all passes. */
  gradable: Gradable[];
  /** Those of the shown trials, and those made for the query as a whole. */
  exchanges: ExchangeSummary[];
}

/** `summaries` are the query's trials as the report has them, with people's labels. */
export async function evidenceOn(
  data: RunData,
  query: Query,
  summaries: ExplainedTrial[],
  wanted: number,
): Promise<QueryEvidence> {
  const { store, run, scoring } = data;
  const { regions, repeats } = run.design;
  const passes = regions.flatMap((region) => Array.from({ length: repeats }, (_, repeat) => ({ repeat, region })));
  const pass = Math.min(wanted, passes.length - 1);
  const inPass = ({ repeat, region }: Pass): boolean =>
    repeat === passes[pass]?.repeat && region === passes[pass].region;
  const stored = await store.trials.ofQueries(scoring.id, [query.id]);
  const details = new Map(stored.map((trial) => [keyOf(trial), trial.detail]));
  // A shared search is listed with each setup that read it.
  const exchanges = (await store.explore.exchangesOf(run.id, query.id)).flatMap((exchange) => {
    const readers = stored.filter(({ provider }) => sourceOf(run.design.tuning, provider) === exchange.provider);
    const names = run.design.tuning && exchange.purpose === 'search' ? readers.map(({ provider }) => provider) : [];
    return [...new Set([exchange.provider, ...names])].map((provider) => ({ ...exchange, provider }));
  });
  const gradable = await gradableOn(data, query, stored);
  return {
    query,
    passes,
    pass,
    labels: Object.fromEntries(gradable.flatMap(({ subject, counts }) => (counts ? [[subject, counts]] : []))),
    gradable,
    pooled: hasPool(scoring),
    trials: summaries.filter(inPass).map((trial) => ({ ...trial, detail: details.get(keyOf(trial)) ?? { hits: [] } })),
    exchanges: exchanges.filter((exchange) => exchange.provider === '' || inPass(exchange)),
  };
}
