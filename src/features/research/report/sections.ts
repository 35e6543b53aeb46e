import { type Block, metricTable, providerCell, quiet, type Section, tallyCell } from '../../../render/document.js';
import { labelOf } from '../../../report/catalog.js';
import type { Report } from '../../../report/types.js';
import { scoresCitations } from '../citations/figures.js';
import type { CitationTotals } from './part.js';
import { claims as claimTally, pages as pageTally } from './tallies.js';

function countTable(totals: CitationTotals[], field: 'pages' | 'claims'): Block[] {
  const tally = field === 'pages' ? pageTally : claimTally;
  const shown = tally.keys.filter((name) => name !== 'unchecked' && totals.some((row) => row[field][name]));
  const rows = totals.map((row) => [
    providerCell(row.provider),
    ...shown.map((name) => tallyCell(tally, name, row[field][name] ?? 0)),
  ]);
  return shown.length > 0 ? [{ kind: 'table', columns: [`Number of ${field}`, ...shown.map(labelOf)], rows }] : [];
}

export function researchSections({ citations, providers, run }: Report): Section[] {
  if (!citations) return [];
  const isResearch = scoresCitations(run.headline);
  const averaged = (metric: string): string =>
    run.headline === metric ? ' As the headline, it is the mean over queries; the shares beside it are pooled.' : '';
  const claims = metricTable(providers, ['claims_supported', 'claims_checked', 'claims_supported_of_all']);
  const accuracy = isResearch ? metricTable(providers, ['accuracy']) : [];
  return [
    {
      id: 'citations',
      title: 'Citations',
      blocks: [
        ...metricTable(providers, ['url_validity', 'urls_undecided', 'url_validity_of_all']),
        ...countTable(citations, 'pages'),
        quiet(
          `URL validity is the live or indexed pages out of those that could be decided.${averaged('url_validity')}`,
        ),
        ...metricTable(providers, ['citations', 'citation_links', 'dangling_marker_count', 'consulted_count']),
        ...metricTable(providers, ['domain_diversity', 'cited_domains', 'effective_domains']),
        quiet(
          `Means per ${isResearch ? 'report' : 'answer'}. Citations are distinct pages. Diversity is evenness, which two domains can reach as well as ten, so read it with the effective number.`,
        ),
      ],
    },
    {
      id: 'claims',
      title: 'Claims',
      blocks: claims.flatMap((table) => [
        ...metricTable(providers, ['claims_backed', 'claims_uncited', 'claim_count']),
        quiet(
          `Backed claims are the supported ones out of all, also those that cite nothing or a missing page. A claim whose pages block us is left out.${averaged('claims_backed')}`,
        ),
        table,
        ...countTable(citations, 'claims'),
        quiet(
          `A claim is supported if its own sources state all of it, with a quotation that was found on the page. The share is of the cited claims that could be checked.${averaged('claims_supported')}`,
        ),
      ]),
    },
    { id: 'report-accuracy', title: 'Accuracy of the reports', blocks: accuracy },
  ];
}
