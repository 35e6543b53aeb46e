import { groupBy } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import { suggest } from '../core/suggest.js';
import { valueAt } from './columns.js';
import { conditionOf } from './select.js';

const VALUES_SHOWN = 20;

/** --where on a stream. Values of one field are alternatives; different fields must all hold. */
export function logFilter(file: string, where: string[]): { keeps(fields: JsonObject): boolean; finish(): void } {
  const conditions = where.map((text) => ({ text, ...conditionOf(text), met: false, others: new Set<string>() }));
  const byField = [...groupBy(conditions, ({ field }) => field)];
  return {
    keeps(fields) {
      const held = byField.map(([field, alternatives]) => {
        const values = [valueAt(fields, field) ?? []].flat().map(String);
        const meeting = alternatives.filter((condition) => {
          if (condition.others.size < VALUES_SHOWN) for (const value of values) condition.others.add(value);
          return values.some((value) => value.toLowerCase() === condition.value.toLowerCase());
        });
        for (const condition of meeting) condition.met = true;
        return meeting.length > 0;
      });
      return held.every(Boolean);
    },
    /** @throws InputError for a condition that no row met. */
    finish() {
      const { text, field, value = '', others } = conditions.find(({ met }) => !met) ?? {};
      if (!others) return;
      const cause = others.size > 0 ? `that value. ${suggest(value, [...others])}` : `the field "${field}".`;
      throw new InputError({ file, message: `--where ${text}: no row with a query has ${cause}` });
    },
  };
}
