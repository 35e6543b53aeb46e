import {
  type Block,
  type Cell,
  factList,
  formatMetric,
  metricTable,
  providerCell,
  quiet,
  type Section,
  section,
  tallyCell,
} from '../../../render/document.js';
import { formatDifference, formatP } from '../../../render/sections/comparisons.js';
import type { Report } from '../../../report/types.js';
import { PREFERENCE } from '../preference.js';
import type { Comparisons } from './part.js';
import { endings } from './tally.js';

const COUNTS = [
  { name: 'A wins', field: 'wins', ending: 'win', always: true },
  { name: 'Ties', field: 'ties', ending: 'tie', always: true },
  { name: 'A loses', field: 'losses', ending: 'loss', always: true },
  { name: 'Both failed', field: 'both_failed', ending: 'failed', always: false },
  { name: 'Undecided', field: 'ungraded', ending: 'open', always: false },
] as const;

function pairTable({ head_to_head: all, pairs }: Comparisons): Block {
  const counts = COUNTS.filter(({ always, field }) => always || all.some((row) => row[field] > 0));
  const rows = all.map((row): Cell[] => {
    const { a, b } = row;
    const test = pairs.find((pair) => pair.a === a && pair.b === b);
    return [
      providerCell(a),
      providerCell(b),
      ...counts.map(({ field, ending }) => tallyCell(endings, `${ending} ${b}`, row[field], { provider: a })),
      ...(test
        ? [formatDifference(test.difference), formatP(test.p_adjusted), test.winner ?? 'tied']
        : ['–', '–', '–']),
    ];
  });
  const columns = ['A', 'B', ...counts.map(({ name }) => name), 'A − B, points', 'Adjusted p', 'Preferred'];
  return { kind: 'table', columns, rows };
}

export function compareSection({ comparisons, providers, run }: Report): Section | [] {
  if (!comparisons?.head_to_head.length) return [];
  const { first_position: first, longer_text: longer } = comparisons;
  const leanings: [string, string][] = [
    ['Judge chose the first shown', formatMetric('first_position', first)],
    ['Judge chose the longer', formatMetric('longer_text', longer)],
  ];
  const note =
    'Preference is the share of its comparisons that a provider won, a tie counting half. A preference is not correctness. The gap and its test are on preference, over all rivals. A judge with no leaning chooses the first shown half the time. The HTML report has a sample of its reasons, and each query\'s page in "searchproof serve" has them all.';
  const scores = run.headline !== PREFERENCE && metricTable(providers, [PREFERENCE]);
  return section('comparisons', 'Head to head', scores, pairTable(comparisons), factList(leanings), quiet(note));
}
