import { groupBy } from '../../core/collections.js';
import { points } from '../../core/words.js';
import { labelOf } from '../../report/catalog.js';
import type { TrialFilter } from '../../report/filter.js';
import type { Pair, Report } from '../../report/types.js';
import {
  type Block,
  joined,
  metricCell,
  noted,
  paragraph,
  providerCell,
  type Section,
  section,
  table,
} from '../document.js';
import { pairLink, sliceLink } from '../links.js';

const TESTS: Record<Pair['test'], string> = {
  mcnemar: "mid-p McNemar test and Tango's interval",
  permutation: 'paired permutation test and a bootstrap over queries',
  betting: 'betting confidence sequences, which stay valid after early stopping',
};

export function formatP(p: number): string {
  return p < 0.001 ? '<0.001' : p.toFixed(3);
}

/** A difference of shares in points, with its interval. */
export function formatDifference({ value, low, high }: Pair['difference']): string {
  return `${value > 0 ? '+' : ''}${points(value)} (${points(low)} to ${points(high)})`;
}

function pairTable(pairs: Pair[], within?: TrialFilter): Block[] {
  const rows = pairs.map((pair) => [
    providerCell(pair.a),
    providerCell(pair.b),
    joined({ text: String(pair.a_only), trials: pairLink(pair, pair.a, within) }, ' / ', {
      text: String(pair.b_only),
      trials: pairLink(pair, pair.b, within),
    }),
    { text: formatDifference(pair.difference), trials: pairLink(pair, undefined, within) },
    formatP(pair.p_adjusted),
    pair.winner ?? 'tied',
  ]);
  return table(['A', 'B', 'A / B better', 'A − B, points', 'Adjusted p', 'Winner'], rows);
}

export function pairsSection({ pairs, hard_pairs, sample, providers }: Report): Section {
  const plain = !sample.weighted && sample.clusters === sample.queries;
  const named = (test: Pair['test']): string =>
    test === 'permutation' && !plain ? "a permutation test over whole clusters, and Student's interval" : TESTS[test];
  const tests = [...new Set(pairs.map(({ test }) => named(test)))].join('; ');
  const gaps = providers.some(({ trials }) => trials.ungraded > 0)
    ? ' A win must hold with the ungraded trials counted against it.'
    : '';
  const note = `Each pair on the queries that both have: ${tests}. The p-values are corrected for the number of pairs.${gaps}`;
  const hard = hard_pairs.some(({ winner }) => winner)
    ? [paragraph('On the hard queries alone:'), ...pairTable(hard_pairs, { field: 'hard', value: 'true' })]
    : [];
  return section('pairs', 'Paired comparisons', noted([...pairTable(pairs), ...hard], note));
}

export function slicesSection({ slices, providers, run: { headline } }: Report): Section {
  const blocks = [...groupBy(slices, ({ field }) => field)].flatMap(([field, own]) => {
    const rows = own.map((slice) => [
      slice.value,
      { text: String(slice.queries), trials: sliceLink(field, slice.value, slice.queries) },
      ...slice.providers.map(({ metrics }) => metricCell(headline, metrics[headline], { field, value: slice.value })),
    ]);
    return table([field, 'Queries', ...providers.map(({ name }) => name)], rows);
  });
  return { id: 'slices', title: `${labelOf(headline)} by slice`, blocks };
}
