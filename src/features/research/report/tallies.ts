import { labelOf } from '../../../report/catalog.js';
import type { Tally } from '../../../report/tally.js';
import { STATUSES } from '../facts.js';
import { CLAIM_VERDICTS } from '../verdicts.js';

function tallyOf(field: 'statuses' | 'verdicts', unit: string, keys: string[]): Tally & { keys: string[] } {
  return {
    name: `${unit}s`,
    title: labelOf(`${unit}s`),
    unit,
    headlineOnly: true,
    keys,
    labels: Object.fromEntries(keys.map((key) => [key, labelOf(key)])),
    count:
      (_, key) =>
      ({ state, facts }) => {
        const counts = state === 'pending' ? [] : Object.entries(facts.citations?.[field] ?? {});
        return counts.find(([name]) => name === key)?.[1] ?? 0;
      },
  };
}

/** Cited pages, by status. */
export const pages = tallyOf('statuses', 'page', STATUSES);
/** Judged claims, by verdict. */
export const claims = tallyOf('verdicts', 'claim', CLAIM_VERDICTS.toReversed());
