import { distance } from 'fastest-levenshtein';
import type { Mapping } from './columns.js';
import { FIELD_NAMES, FIELDS, keyOf, type QueryField } from './names.js';

/** Shorter names are one slip away from ordinary words, as "hard" is from "card". */
const SHORTEST = 6;

const lettersOf = (key: string): string => [...key].sort().join('');

function isSlip(key: string, name: string): boolean {
  if (name.length < SHORTEST || /\d$|^h?eight$/.test(key)) return false;
  const gap = distance(key, name);
  return gap <= 1 || (gap === 2 && lettersOf(key) === lettersOf(name));
}

/** Points out unmapped columns that look like a field, since "tunning" would otherwise be ignored without a word. */
export function nearMisses(others: string[], mapping: Mapping<QueryField>): string[] {
  return others.flatMap((column) => {
    const key = keyOf(column);
    const field = FIELDS.find((it) => {
      const [own, singular] = [keyOf(it), keyOf(it).replace(/s$/, '')];
      // A usual name that was not mapped was passed over on purpose.
      if (FIELD_NAMES[it].some((name) => keyOf(name) === key)) return false;
      return isSlip(key, own) || (!mapping.has(it) && isSlip(key, singular));
    });
    return field ? `"${column}" is not a field, and has no effect. If it means "${field}", rename it.` : [];
  });
}
