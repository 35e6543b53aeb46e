import { perProvider } from '../core/trial.js';
import { ascending, quantile } from '../stats/describe.js';
import type { RunData } from './data.js';

/** One provider's latencies, at the same size whatever the size of the run. */
export interface LatencySpread {
  provider: string;
  calls: number;
  /** In milliseconds: the fastest, then each percentile up to the slowest. */
  percentiles: number[];
}

export function latencySpreads({ trials }: RunData): LatencySpread[] {
  return [...perProvider(trials)].flatMap(([provider, own]) => {
    const sorted = ascending(own.flatMap(({ facts }) => facts.latenciesMs));
    const percentiles = Array.from({ length: 101 }, (_, step) => quantile(sorted, step / 100));
    return sorted.length > 0 ? { provider, calls: sorted.length, percentiles } : [];
  });
}
