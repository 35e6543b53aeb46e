import { groupBy } from '../../core/collections.js';
import { points } from '../../core/words.js';
import { labelOf } from '../../report/catalog.js';
import type { Pair, Report } from '../../report/types.js';
import { type Block, formatMetric, providerCell, quiet, type Section } from '../document.js';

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

function pairTable(pairs: Pair[]): Block {
  const rows = pairs.map((pair) => [
    providerCell(pair.a),
    providerCell(pair.b),
    `${pair.a_only} / ${pair.b_only}`,
    formatDifference(pair.difference),
    formatP(pair.p_adjusted),
    pair.winner ?? 'tied',
  ]);
  return { kind: 'table', columns: ['A', 'B', 'A / B better', 'A − B, points', 'Adjusted p', 'Winner'], rows };
}

export function pairsSection({ pairs, hard_pairs }: Report): Section {
  const tests = [...new Set(pairs.map(({ test }) => TESTS[test]))].join('; ');
  const note = `Each pair on the queries that both have: ${tests}. The p-values are corrected for the number of pairs.`;
  const hard: Block[] = hard_pairs.some(({ winner }) => winner)
    ? [{ kind: 'text', text: 'On the hard queries alone:' }, pairTable(hard_pairs)]
    : [];
  return {
    id: 'pairs',
    title: 'Paired comparisons',
    blocks: pairs.length > 0 ? [pairTable(pairs), ...hard, quiet(note)] : [],
  };
}

export function slicesSection({ slices, providers, run: { headline } }: Report): Section {
  const blocks = [...groupBy(slices, ({ field }) => field)].map(
    ([field, own]): Block => ({
      kind: 'table',
      columns: [field, 'Queries', ...providers.map(({ name }) => name)],
      rows: own.map((slice) => [
        slice.value,
        String(slice.queries),
        ...slice.providers.map(({ metrics }) => formatMetric(headline, metrics[headline])),
      ]),
    }),
  );
  return { id: 'slices', title: `${labelOf(headline)} by slice`, blocks };
}
