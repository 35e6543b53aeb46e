import { stringify } from 'csv-stringify/sync';
import { TRIAL_STATES } from '../core/trial.js';
import type { Report } from '../report/types.js';

export type CsvValue = string | number | boolean | null | undefined;

/** Text that a spreadsheet would run as a formula gets a leading apostrophe. Unknown is an empty cell. */
export function toCsv(rows: CsvValue[][]): string {
  // The library's own escape_formulas also marks negative numbers, and misses a formula after a space.
  const string = (text: string): string => text.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'");
  return stringify(rows, { cast: { string, boolean: String }, quoted_match: /[;\t\r]/ });
}

const PARTS = ['value', 'low', 'high', 'n'] as const;

/** One row for each provider. */
export function reportToCsv({ providers, verdicts }: Report): string {
  const names = [...new Set(providers.flatMap(({ metrics }) => Object.keys(metrics)))];
  const standing = (name: string): string =>
    verdicts.some(({ pick }) => pick === name)
      ? 'pick'
      : verdicts.some(({ tied }) => tied.includes(name))
        ? 'tied'
        : '';
  const heads = names.flatMap((name) => PARTS.map((part) => (part === 'value' ? name : `${name}_${part}`)));
  return toCsv([
    ['provider', 'band', 'verdict', ...TRIAL_STATES, ...heads],
    ...providers.map(({ name, band, trials, metrics }) => [
      name,
      band,
      standing(name),
      ...TRIAL_STATES.map((state) => trials[state]),
      ...names.flatMap((metric) => PARTS.map((part) => metrics[metric]?.[part])),
    ]),
  ]);
}
