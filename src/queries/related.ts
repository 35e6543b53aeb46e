import { memo } from '../core/collections.js';
import { WITHHELD } from '../core/facts.js';
import type { Query } from '../core/query.js';
import { fold } from '../core/scripts.js';
import { nearDuplicates } from './near-duplicates.js';

/** A row's `weight`. A set stored by 0.1.0 may hold anything under that name. */
export function trafficOf({ weight }: Query): number {
  const given = Number(weight);
  return given > 0 && Number.isFinite(given) ? given : 1;
}

function subjectOf({ cluster, company_domain }: Query): string {
  const domain = String(company_domain ?? '').replace(/^\s*(https?:\/\/)?(www\.)?|\/\s*$/gi, '');
  return fold(String(cluster ?? '').trim() || domain.trim());
}

/** Rows that read alike and have no answer in common ask different things. */
function answersDiffer({ answers: own = [] }: Query, { answers: others = [] }: Query): boolean {
  return own.length > 0 && others.length > 0 && !own.some((answer) => others.map(fold).includes(fold(answer)));
}

/** A number for each query. It is the same for those that share a `cluster` or a company, or are near-duplicates. */
export function clustersOf(queries: Query[]): number[] {
  const firsts = new Map<string, number>();
  const parents = queries.map((query, at) => (subjectOf(query) ? memo(firsts, subjectOf(query), () => at) : at));
  const rootOf = (start: number): number => {
    let at = start;
    while (parents[at] !== at) at = parents[at] = parents[parents[at] ?? at] ?? at;
    return at;
  };
  const places = new Map(queries.map((query, at) => [query, at]));
  for (const [a, b] of nearDuplicates(queries.filter(({ query }) => query !== WITHHELD))) {
    const roots = [a, b].map((query) => rootOf(places.get(query) ?? 0));
    if (!answersDiffer(a, b)) parents[Math.max(...roots)] = Math.min(...roots);
  }
  return queries.map((_, at) => rootOf(at));
}
