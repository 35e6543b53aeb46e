import { InputError } from '../../core/errors.js';
import type { Query } from '../../core/query.js';
import { count } from '../../core/words.js';
import { textOf } from '../hits.js';
import type { Received } from './vendor.js';

// What the news indexes share: they look up a company's events, and take no question.

export const NEVER_SAW_THE_QUESTION =
  "It never saw the question: it was asked for events by the row's company_domain and pattern.";

/** The same event can be filed from either side of it, or under a neighbouring category. */
const ALIKE = [
  ['receives_financing', 'invests_into'],
  ['acquires', 'sells_assets_to', 'merges_with'],
  ['hires', 'promotes'],
  ['launches', 'is_developing'],
  ['expands_offices_to', 'expands_offices_in', 'expands_facilities', 'opens_new_location'],
];

/** The row's `company_domain` as a bare host name; empty if it has none. */
export function domainOf({ company_domain }: Query): string {
  const host = textOf(company_domain)
    .trim()
    .replace(/^(https?:\/\/)?(www\.)?|[/?#].*$/gis, '');
  return /^[\p{L}\p{N}][\p{L}\p{N}._-]*$/u.test(host) ? host : '';
}

/** The categories of event that the row's `pattern` stands for; none if it has no pattern. */
export function categoriesOf({ pattern }: Query): string[] {
  const category = textOf(pattern).trim().replace('financing_lead', 'receives_financing');
  return ALIKE.find((group) => group.includes(category)) ?? (category ? [category] : []);
}

export function requireDomains(queries: readonly Query[], provider: string): void {
  const lacking = queries.filter((row) => !domainOf(row));
  if (lacking.length === 0) return;
  throw new InputError({
    message: `Provider "${provider}" looks up events by company, and company_domain is missing from ${count(lacking.length, 'query', 'queries')}, such as ${lacking[0]?.id}.`,
    fix: 'Add a domain such as example.com to every row, or leave this provider out.',
  });
}

/** A 404 means that the company is not known, unless it is a web server's page about a wrong address. */
export function unknownCompany({ status, headers }: Received): 'empty' | undefined {
  return status === 404 && !headers['content-type']?.includes('html') ? 'empty' : undefined;
}
