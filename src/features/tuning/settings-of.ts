import { stringify } from 'yaml';
import { TRIABLE } from '../../config/grid.js';
import { valueWords } from '../../config/row-settings.js';
import { groupBy } from '../../core/collections.js';
import { canonicalJson, isObject, type JsonObject } from '../../core/json.js';
import type { Method, ProviderReport } from '../../report/types.js';

type Row = Pick<ProviderReport, 'name' | 'use' | 'configuration'>;

/** The keys of a row that change no request. */
const LABELS = ['name', 'notes', 'band', 'usd_per_1k', 'rate_per_second', 'concurrency', 'api_key'];

function leavesOf(value: unknown, path: string): [string, unknown][] {
  if (!path.startsWith('params') || !isObject(value)) return value === undefined ? [] : [[path, value]];
  return Object.entries(value).flatMap(([key, inner]) => leavesOf(inner, `${path}.${key}`));
}

/** What a row sets of all that can be tried. Each parameter is a setting of its own. */
export function settingsOf({ configuration }: Row): Map<string, unknown> {
  return new Map(TRIABLE.flatMap((key) => leavesOf(configuration[key], key)));
}

/** The settings in which these rows are not all alike. */
export function differingIn(rows: Row[]): string[] {
  const all = rows.map(settingsOf);
  const keys = new Set(all.flatMap((own) => [...own.keys()]));
  return [...keys].filter((key) => new Set(all.map((own) => canonicalJson(own.get(key) ?? null))).size > 1);
}

/** A row's value of a setting, or the run's where it sets none. */
export function settingWords(row: Row, key: string, { results, settings }: Method): string {
  const usual: JsonObject = { results, tools: ['search'], read_results: 'all', ...settings };
  return valueWords(settingsOf(row).get(key) ?? usual[key] ?? 'default').replace(/ \(temperature .*/, '');
}

/** The rows that ask the same service, under the name that they share. */
export function byVendor<T extends Row>(rows: T[]): { vendor: string; rows: T[] }[] {
  const service = ({ configuration }: T): string =>
    canonicalJson(
      Object.fromEntries(Object.entries(configuration).filter(([key]) => ![...TRIABLE, ...LABELS].includes(key))),
    );
  return [...groupBy(rows, service).values()].map((own) => {
    const [stem = '', ...others] = new Set(own.map(({ name }) => name.replace(/[:/].*/s, '')));
    return { vendor: others.length === 0 ? stem : `${own[0]?.use} (${stem} and others)`, rows: own };
  });
}

/** A row as one line for `providers` in searchproof.yaml. */
export function lineOf({ configuration: { name, use, ...rest } }: Row): string {
  const options = { collectionStyle: 'flow', lineWidth: 0, blockQuote: false, aliasDuplicateObjects: false } as const;
  return `- ${stringify({ name, use, ...rest }, options).trim()}`;
}
