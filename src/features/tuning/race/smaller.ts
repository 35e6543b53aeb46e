import { stringify } from 'yaml';
import type { ProviderEntry } from '../../../config/providers.js';
import { groupBy } from '../../../core/collections.js';
import { canonicalJson } from '../../../core/json.js';
import { count, listOf } from '../../../core/words.js';

const rowOf = ({ tried, spec }: ProviderEntry): string => tried?.row ?? spec.name;

/** Each setting that a row tries, with its values. */
function gridOf(setups: ProviderEntry[]): [string, unknown[]][] {
  return Object.keys(setups[0]?.tried?.values ?? {}).map((key) => {
    const values = setups.map(({ tried }) => tried?.values[key]);
    return [key, [...new Map(values.map((value) => [canonicalJson(value), value])).values()]];
  });
}

/** The grids with one value less, the middle values of the longest lists first. Once no list is left, with one row less. */
function cutsOf(setups: ProviderEntry[]): ProviderEntry[][] {
  const rows = [...groupBy(setups, rowOf)];
  const axes = rows.flatMap(([row, own]) => gridOf(own).map(([key, values]) => ({ row, key, values })));
  const cuts = axes
    .filter(({ values }) => values.length > 1)
    .sort((a, b) => b.values.length - a.values.length)
    .flatMap(({ row, key, values }) =>
      [...values.slice(1), values[0]]
        .map(canonicalJson)
        .map((value) => setups.filter((it) => rowOf(it) !== row || canonicalJson(it.tried?.values[key]) !== value)),
    );
  return cuts.length > 0 ? cuts : rows.toReversed().map(([row]) => setups.filter((it) => rowOf(it) !== row));
}

/**
 * A smaller grid that has `current` and needs at most `most`, or undefined if not even two setups fit. Each step takes
 * out the value that saves the most for each setup that is lost.
 */
export function smallerGrid(
  setups: ProviderEntry[],
  current: string | undefined,
  { needOf, most }: { needOf(setups: ProviderEntry[]): number; most: number },
): ProviderEntry[] | undefined {
  const need = needOf(setups);
  if (need <= most) return setups;
  const keeps = (some: ProviderEntry[]): boolean => some.some(({ spec }) => spec.name === current);
  const [best] = cutsOf(setups)
    .filter((cut) => cut.length > 1 && keeps(cut) === keeps(setups))
    .map((cut) => ({ cut, saving: (need - needOf(cut)) / (setups.length - cut.length) }))
    .sort((a, b) => (Math.abs(a.saving - b.saving) < 1e-12 ? 0 : b.saving - a.saving));
  return best && smallerGrid(best.cut, current, { needOf, most });
}

/** What to write for the smaller grid. */
export function gridWords(all: ProviderEntry[], fewer: ProviderEntry[]): string {
  const kept = groupBy(fewer, rowOf);
  const changes = [...groupBy(all, rowOf)].flatMap(([row, own]) => {
    const left = kept.get(row);
    if (!left) return `leave out ${row}`;
    const grid = stringify(Object.fromEntries(gridOf(left)), { collectionStyle: 'flow', lineWidth: 0 }).trim();
    return left.length < own.length ? `give ${row} "try: ${grid}"` : [];
  });
  return `${count(fewer.length, 'setup')} would fit: ${listOf(changes)}.`;
}
