import { groupBy } from '../../../core/collections.js';
import type { Measure, Outcome } from '../../../core/trial.js';
import { sum } from '../../../stats/describe.js';
import type { CitationCheck, CitationTally } from '../facts.js';
import { backingOf, backingTally } from './backing.js';

/** How often each value occurs. */
export function countOf<Name extends string>(names: readonly Name[]): Partial<Record<Name, number>> {
  const counts: Partial<Record<Name, number>> = {};
  for (const name of names) counts[name] = (counts[name] ?? 0) + 1;
  return counts;
}

/** Shannon entropy over domains divided by ln k, with k and e^H. No domain has no score. */
export function diversity(domains: readonly string[]): Record<string, number> {
  if (domains.length === 0) return {};
  const shares = [...groupBy(domains, String).values()].map(({ length }) => length / domains.length);
  const entropy = -sum(shares.map((share) => share * Math.log(share)));
  return {
    domain_diversity: shares.length === 1 ? 0 : Math.min(1, entropy / Math.log(shares.length)),
    cited_domains: shares.length,
    effective_domains: Math.exp(entropy),
  };
}

const defined = (shares: Record<string, [number, number]>): Record<string, [number, number]> =>
  Object.fromEntries(Object.entries(shares).filter(([, [, whole]]) => whole > 0));

/** The shares that follow from statuses and verdicts, and so change with people's labels. */
export function sharesOf(tally: CitationTally): Record<string, [part: number, whole: number]> {
  const { statuses, verdicts } = tally;
  const { backed = 0, unbacked = 0, unknown = 0 } = backingOf(tally) ?? {};
  const { live = 0, indexed = 0, dead = 0, unresolved = 0, unchecked = 0 } = statuses;
  const { supported = 0, could_not_check = 0 } = verdicts;
  const [pages, claims] = [sum(Object.values(statuses)) - unchecked, sum(Object.values(verdicts))];
  const [valid, checked] = [live + indexed, claims - could_not_check];
  return defined({
    url_validity: [valid, valid + dead],
    urls_undecided: [pages - valid - dead, pages],
    // Links that we did not follow must not read as links that failed.
    url_validity_of_all: [valid, pages - unresolved],
    // A few uncited sentences must not stand for a report whose pages all blocked us.
    claims_backed: [backed, checked === 0 && unknown > unbacked ? 0 : backed + unbacked],
    claims_supported: [supported, checked],
    claims_checked: [checked, claims],
    claims_supported_of_all: [supported, unresolved > 0 ? 0 : claims],
  });
}

export function tallyOf(check: CitationCheck): CitationTally {
  const { pages, claims, cutOff, citedAsWhole } = check;
  return {
    statuses: countOf(pages.map(({ status }) => status)),
    verdicts: countOf((claims ?? []).flatMap(({ verdict }) => verdict ?? [])),
    undecided: Object.fromEntries(pages.flatMap(({ subject, status }) => (subject ? [[subject, status]] : []))),
    ...(claims && { backing: backingTally(check) }),
    ...(cutOff && { cutOff: true }),
    ...(citedAsWhole && { citedAsWhole }),
  };
}

export function danglingLabels({ marks }: Pick<CitationCheck, 'marks'>): string[] {
  const labels = new Set(marks.flatMap(({ page, label }) => (page === null ? (label ?? []) : [])));
  return [...labels].sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
}

/** Every figure of one checked text. One that is undefined for it is absent. */
export function measuresOf(check: CitationCheck): Record<string, Measure> {
  const { pages, claims, consulted } = check;
  return {
    citations: pages.length,
    citation_links: sum(pages.map(({ links }) => links)),
    dangling_marker_count: danglingLabels(check).length,
    consulted_count: consulted.length,
    ...(claims && { claim_count: claims.length }),
    ...diversity(pages.flatMap(({ domain, status }) => (status !== 'dead' && domain) || [])),
    ...sharesOf(tallyOf(check)),
    ...defined({ claims_uncited: [claims?.filter(({ cited }) => !cited).length ?? 0, claims?.length ?? 0] }),
  };
}

/** How many claims or pages the headline leaves out. A vendor could hide its faults among them. */
function unknownOf(tally: CitationTally, headline: string): number {
  return headline === 'url_validity' ? (sharesOf(tally).urls_undecided?.[0] ?? 0) : (backingOf(tally)?.unknown ?? 0);
}

/** A report's score on the headline. One that cites nothing, or only dead pages, scores 0 rather than being left out. */
export function scoreOf(tally: CitationTally, headline: string): Outcome {
  const share = sharesOf(tally)[headline];
  if (share) {
    const [part, whole] = share;
    const unknown = unknownOf(tally, headline);
    const score = part / whole;
    return unknown > 0 ? { score, range: [part / (whole + unknown), (part + unknown) / (whole + unknown)] } : { score };
  }
  const { dead = 0, unresolved = 0 } = tally.statuses;
  const pages = sum(Object.values(tally.statuses));
  if (dead === pages) return { score: 0 };
  if (dead + unresolved === pages)
    return { ungraded: "Gemini's redirect links are unresolved. See research.follow_gemini_links." };
  if (headline === 'url_validity')
    return { ungraded: 'No cited page could be decided. Decide them with "searchproof review --kind pages".' };
  if (sum(Object.values(tally.verdicts)) === 0) return { score: 0 };
  return { ungraded: 'No claim could be checked: its pages could not be read, or the judge failed.' };
}

/** Whether a run's scores come from its citations. Version 0.1.0 scored by `claims_supported`. */
export const scoresCitations = (headline: string): boolean =>
  ['claims_backed', 'claims_supported', 'url_validity'].includes(headline);
