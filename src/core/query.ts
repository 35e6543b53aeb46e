import type * as z from 'zod';
import type { query } from './stored.js';

export type Query = z.output<typeof query>;

export interface QuerySet {
  /** A hash of the content, whatever the format or row order. */
  version: string;
  /** The name of the file that it was read from. */
  source: string;
  queries: Query[];
}

/** Ends the version of a set that came from a bundle without its texts. */
export const WITHHELD_SET = '-withheld';

/** A field's values as text, for filters and slices. A list counts under each of its items. */
export function fieldValues(query: Query, field: string): string[] {
  const values: unknown[] = [Object.hasOwn(query, field) ? query[field] : undefined].flat();
  return values.flatMap((value) => (value === undefined || typeof value === 'object' ? [] : String(value)));
}

/** Each item of a row's `answer_set`, as its spellings. A set stored by 0.1.0 may hold any value there. */
export function answerItems({ answer_set, unanswerable }: Query): string[][] {
  const items = Array.isArray(answer_set) && !unanswerable ? answer_set : [];
  return items.map((item) => [item].flat().map(String));
}

/** Whether the row gives its answer literally, as one or as a list. */
export function statesGold(query: Query): boolean {
  return Boolean(query.answers?.length) || answerItems(query).length > 0;
}

/** Whether what is right for the row depends on the day of asking. */
export const goesStale = (query: Query): boolean => query.time_sensitive === true || query.recency_aware === true;

/** Whether the row says anything of what a correct outcome is. */
export function hasCriteria(query: Query): boolean {
  const { correct_looks_like, answer_must_contain, acceptable_sources, scoring_card, unanswerable } = query;
  const described = correct_looks_like || answer_must_contain?.length || acceptable_sources?.length;
  return statesGold(query) || Boolean(described || scoring_card || unanswerable);
}
