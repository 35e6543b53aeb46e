import { TRIAL_STATES } from '../../core/trial.js';
import { CAUSE_LABELS } from '../../features/grades/report/miss-sections.js';
import { labelOf } from '../../report/catalog.js';
import type { TrialFilter } from '../../report/filter.js';
import type { RichCell } from '../document.js';

export interface Column {
  name: string;
  numeric: boolean;
  /** Some of its cells have an interval to draw. */
  drawn: boolean;
  /** The provider that it is named for. */
  provider: string | undefined;
}

/** Columns that count one sort of trial, by their names. */
const COUNTING = new Map<string, TrialFilter>([
  ...Object.entries(CAUSE_LABELS).map(([cause, label]): [string, TrialFilter] => [label, { cause }]),
  ...TRIAL_STATES.map((state): [string, TrialFilter] => [labelOf(state), { state }]),
  ['Misses', { outcome: 'missed' }],
  ["Provider's fault", { cause: 'provider' }],
  ['Our fault', { cause: 'ours' }],
]);

/** The trials behind a cell: those that it names, or else those of its column's provider or of the `owners` of its row. */
export function trialsBehind(cell: RichCell, column: Column, owners: string[]): TrialFilter | undefined {
  const provider = column.provider ?? owners[0];
  if (cell.trials) return { provider, ...cell.trials };
  if (!column.numeric || !/\d/.test(cell.text) || provider === undefined) return undefined;
  if (!column.provider && owners.length === 2) return { better: provider, worse: owners[1] };
  return { provider, ...(/latency/i.test(column.name) ? { sort: 'slowest' } : COUNTING.get(column.name)) };
}
