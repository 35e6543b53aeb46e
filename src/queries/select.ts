import { byText } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { digest } from '../core/json.js';
import { fieldValues, type Query } from '../core/query.js';
import type { RunDesign } from '../core/run.js';
import { suggest } from '../core/suggest.js';

export interface SelectOptions {
  seed: number;
  /** YYYY-MM-DD. */
  today: string;
  limit?: number;
  /** Each is `field=value`. Values of one field are alternatives; different fields must all hold. */
  where?: string[];
}

export const isExpired = ({ expires }: Query, today: string): boolean => expires !== undefined && expires < today;

export function conditionOf(text: string): { field: string; value: string } {
  const [, field, value] = text.match(/^([^=]+)=(.*)$/s) ?? [];
  if (field === undefined || value === undefined) throw new InputError(`--where ${text}: write it as field=value.`);
  return { field, value };
}

function filterOf(where: string[], queries: Query[]): (query: Query) => boolean {
  const wanted = new Map<string, string[]>();
  for (const condition of where) {
    const { field, value } = conditionOf(condition);
    const present = new Set(queries.flatMap((query) => fieldValues(query, field)));
    if (present.size === 0 && value !== 'false') {
      const fields = new Set(queries.flatMap(Object.keys));
      throw new InputError(`--where ${condition}: no row has the field "${field}". ${suggest(field, [...fields])}`);
    }
    if (!present.has(value) && value !== 'false') {
      throw new InputError(`--where ${condition}: no row has that value. ${suggest(value, [...present].slice(0, 20))}`);
    }
    wanted.set(field, [...(wanted.get(field) ?? []), value]);
  }
  return (query) =>
    [...wanted].every(([field, values]) => {
      const own = fieldValues(query, field);
      return own.length === 0 ? values.includes('false') : own.some((value) => values.includes(value));
    });
}

/**
 * The queries to ask, shuffled. A query's place depends only on the seed and its id, so the order
 * survives a reordered file, and a larger sample contains a smaller one.
 */
export function selectQueries(
  all: Query[],
  { seed, today, limit, where = [] }: SelectOptions,
): { queries: Query[]; leftOut: RunDesign['leftOut'] } {
  const scored = all.filter((query) => !query.tuning);
  const current = scored.filter((query) => !isExpired(query, today));
  const matching = current.filter(filterOf(where, all));
  const queries = matching
    .map((query) => ({ query, place: digest(`${seed}\n${query.id}`, 12) }))
    .sort((a, b) => byText(a.place, b.place))
    .slice(0, limit)
    .map(({ query }) => query);
  const leftOut = {
    tuning: all.length - scored.length,
    expired: scored.length - current.length,
    filtered: current.length - matching.length,
    sampled: matching.length - queries.length,
  };
  if (queries.length === 0) {
    throw new InputError(
      `No query is left to ask: ${leftOut.tuning} are tuning rows, ${leftOut.expired} have expired and ${leftOut.filtered} do not match --where.`,
    );
  }
  return { queries, leftOut };
}
