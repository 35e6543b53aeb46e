import { count, percent, shorten } from '../../../core/words.js';
import {
  type Block,
  factList,
  formatMoment,
  formatValue,
  joined,
  list,
  nonEmpty,
  noted,
  providerCell,
  type RichCell,
  type Section,
  section,
  table,
  tallyCell,
} from '../../../render/document.js';
import { formatDifference, formatP } from '../../../render/sections/comparisons.js';
import { labelOf } from '../../../report/catalog.js';
import type { Flip } from '../changes.js';
import { type Compared, comparedKey, comparedTrials } from './tally.js';
import type { DiffSide, ProviderDiff, RunDiff } from './types.js';

const FLIPS_SHOWN = 5;
const OPERATING = ['error_rate', 'wait_p50_ms', 'wait_p95_ms', 'cost_per_query_usd', 'cost_per_success_usd'];

const runLine = ({ id, scoring, created_at }: DiffSide): string =>
  `${id}${scoring > 1 ? `@${scoring}` : ''}, ${formatMoment(created_at)} UTC`;

function summary({ base, next, same_series, notes }: RunDiff): Block[] {
  const rows: [string, string][] = [
    ['Base', runLine(base)],
    ['New', runLine(next)],
    ['Series', same_series ? `${next.series}, the same` : `${base.series}, then ${next.series}`],
  ];
  return [...factList(rows), ...list(notes.map(({ message }) => message))];
}

function settings({ differences }: RunDiff): Block[] {
  const shown = (value: unknown): string =>
    value === null ? 'not set' : shorten(typeof value === 'string' ? value : JSON.stringify(value), 200);
  return factList(differences.map(({ setting, base, next }) => [setting, `${shown(base)} → ${shown(next)}`]));
}

type Names = Pick<ProviderDiff, 'name' | 'base_name'>;

/** A count of a provider's queries, which leads to their trials in one of the two runs. */
function comparedCell(
  diff: RunDiff,
  names: Names,
  which: Compared['which'],
  n: number,
  side: Compared['side'],
): RichCell {
  const [own, other] = side === 'base' ? [diff.base, diff.next] : [diff.next, diff.base];
  const key = comparedKey({ side, which, other: other.id, scoring: String(other.scoring) });
  return tallyCell(comparedTrials, key, n, { run: own.id, provider: side === 'base' ? names.base_name : names.name });
}

function scores(diff: RunDiff): Block[] {
  const scored = diff.providers.flatMap(({ name, base_name, score }) => (score ? { name, base_name, ...score } : []));

  const rows = scored.map(({ name, base_name, n, base, next, difference, lost, gained, p_adjusted, moved }) => {
    const cell = (which: Compared['which'], queries: number, side: Compared['side'] = 'next'): RichCell =>
      comparedCell(diff, { name, base_name }, which, queries, side);
    return [
      providerCell(name),
      cell('all', n),
      { ...cell('all', n, 'base'), text: percent(base) },
      { ...cell('all', n), text: percent(next) },
      { ...cell('moved', lost.length + gained.length), text: formatDifference(difference) },
      joined(cell('lost', lost.length), ' / ', cell('gained', gained.length)),
      formatP(p_adjusted),
      moved ? { up: 'better', down: 'worse' }[moved] : 'within noise',
    ];
  });
  const tests = [
    ...new Set(scored.map(({ test }) => (test === 'mcnemar' ? 'mid-p McNemar test' : `${test} test`))),
  ].join('; ');
  const columns = ['Provider', 'Queries', 'Base', 'New', 'Change, points', 'Lost / gained', 'Adjusted p', 'Result'];
  const text = `Each provider on the queries that both runs graded: ${tests}. The p-values are corrected for the number of providers.`;
  return noted(table(columns, rows), text);
}

function figures(diff: RunDiff, wanted: (metric: string) => boolean): Block[] {
  const names = [...new Set(diff.providers.flatMap(({ metrics }) => Object.keys(metrics)))].filter(wanted);
  const rows = diff.providers.map((row) => [
    providerCell(row.name),
    ...names.map((metric) => {
      const basis = metric === 'error_rate' ? 'failed' : OPERATING.includes(metric) ? 'asked' : 'graded';
      const cell = (side: Compared['side']): RichCell => ({
        ...comparedCell(diff, row, basis, row.queries[basis][side] ?? 0, side),
        text: formatValue(metric, row.metrics[metric]?.[side]),
      });
      const [base, next] = [cell('base'), cell('next')];
      return base.text === 'unknown' && next.text === base.text ? base.text : joined(base, ' → ', next);
    }),
  ]);
  return names.length > 0 ? [{ kind: 'table', columns: ['Provider', ...names.map(labelOf)], rows }] : [];
}

function flips({ providers }: RunDiff): Block[] {
  const all = providers.flatMap(({ name, score }) =>
    [score?.lost ?? [], score?.gained ?? []].map((own) => ({ name, own })),
  );
  const move = ({ base, next }: Flip): string => `${Number(base.toFixed(2))} → ${Number(next.toFixed(2))}`;
  const rows = all.flatMap(({ name, own }) =>
    own
      .slice(0, FLIPS_SHOWN)
      .map((flip) => [providerCell(name), move(flip), shorten(flip.query_id, 24), shorten(flip.query, 60)]),
  );

  const more = all.reduce((total, { own }) => total + own.length, 0) - rows.length;
  const shown = table(['Provider', 'Score', 'Id', 'Query'], rows);
  return more > 0 ? noted(shown, `The JSON lists these and ${count(more, 'other')}.`) : shown;
}

/** A diff as sections, for any format to draw. */
export function diffSections(diff: RunDiff): Section[] {
  const operating = figures(diff, (name) => OPERATING.includes(name));
  const others = figures(diff, (name) => !OPERATING.includes(name) && !name.startsWith('latency_'));
  return nonEmpty([
    section('diff', 'The runs', summary(diff)),
    section('diff-settings', 'Settings that differ', settings(diff)),
    section('diff-scores', labelOf(diff.metric ?? ''), scores(diff)),
    section('diff-operating', 'Errors, wait and cost', operating),
    section('diff-measures', 'Other measures', others),
    section('diff-flips', 'Queries that flipped', flips(diff)),
  ]);
}
