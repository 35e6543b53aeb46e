import { TRIAL_STATES } from '../core/trial.js';
import type { Report } from '../report/types.js';

export type CsvValue = string | number | boolean | null | undefined;

/** Text that a spreadsheet would run as a formula gets a leading apostrophe. Unknown is an empty cell. */
function field(value: CsvValue): string {
  if (typeof value !== 'string') return String(value ?? '');
  const text = /^\s*[=+\-@]|^[\t\r]/.test(value) ? `'${value}` : value;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function toCsv(rows: CsvValue[][]): string {
  return rows.map((row) => `${row.map(field).join(',')}\n`).join('');
}

/** One row for each provider. */
export function reportToCsv({ providers, verdicts }: Report): string {
  const names = [...new Set(providers.flatMap(({ metrics }) => Object.keys(metrics)))];
  const standing = (name: string): string =>
    verdicts.some(({ pick }) => pick === name)
      ? 'pick'
      : verdicts.some(({ tied }) => tied.includes(name))
        ? 'tied'
        : '';
  return toCsv([
    [
      'provider',
      'band',
      'verdict',
      ...TRIAL_STATES,
      ...names.flatMap((name) => [name, `${name}_low`, `${name}_high`, `${name}_n`]),
    ],
    ...providers.map(({ name, band, trials, metrics }) => [
      name,
      band,
      standing(name),
      ...TRIAL_STATES.map((state) => trials[state]),
      ...names.flatMap((metric) => [
        metrics[metric]?.value,
        metrics[metric]?.low,
        metrics[metric]?.high,
        metrics[metric]?.n,
      ]),
    ]),
  ]);
}
