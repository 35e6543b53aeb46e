/** A question, with what a correct outcome looks like. Unknown fields are kept, and any field can slice the report. */
export interface Query {
  id: string;
  query: string;
  type?: string;
  notes?: string;
  /** Literal gold answers; any one suffices. */
  answers?: string[];
  /** The items that a complete answer lists. An item may be a list of its spellings. */
  answer_set?: (string | string[])[];
  /** One line saying what a correct outcome is. */
  correct_looks_like?: string;
  /** Aspects that must all be covered: descriptions, not strings to match. */
  answer_must_contain?: string[];
  /** Domains or URL prefixes, checked by rule; or prose, left to a model or a person. */
  acceptable_sources?: string[] | string;
  /** Where the set's authors found the answer. Kept for reference; no judge requires them. */
  reference_urls?: string[];
  /** For the `cards` protocol: the card as text, or as an object of its sections. */
  scoring_card?: string | Record<string, unknown>;
  recency_aware?: boolean;
  /** Judged afresh on every run. */
  time_sensitive?: boolean;
  /** YYYY-MM-DD. The row retires after this date. */
  expires?: string;
  /** Scored apart from the headline: the right outcome is to decline. */
  unanswerable?: boolean;
  /** In the slice that decides first. */
  hard?: boolean;
  /** Used to build the agent, so left out. */
  tuning?: boolean;
  /** How much traffic the row stands for: above 0, and 1 where absent. A set stored by 0.1.0 may hold any value here. */
  weight?: number;
  /** Rows with the same value are not independent. */
  cluster?: string;
  /** For news indexes that look up events: the company, and the kind of event. */
  company_domain?: string;
  pattern?: string;
  [field: string]: unknown;
}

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

/** Whether the row says anything of what a correct outcome is. */
export function hasCriteria(query: Query): boolean {
  const { correct_looks_like, answer_must_contain, acceptable_sources, scoring_card, unanswerable } = query;
  const described = correct_looks_like || answer_must_contain?.length || acceptable_sources?.length;
  return statesGold(query) || Boolean(described || scoring_card || unanswerable);
}
