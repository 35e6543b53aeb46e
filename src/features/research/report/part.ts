import { type Warning, warningsFrom } from '../../../core/run.js';
import { count, listOf, percent } from '../../../core/words.js';
import type { RunData } from '../../../report/data.js';
import type { ReportPart } from '../../../report/part.js';
import { headlineTrials } from '../../../report/scores.js';
import { totalOf } from '../../../report/tally.js';
import type { ProviderReport } from '../../../report/types.js';
import { scoresCitations } from '../citations/figures.js';
import type { CitationTally } from '../facts.js';
import { claims, pages } from './tallies.js';

/** One provider's totals over the reports or answers whose citations were checked. */
export interface CitationTotals {
  provider: string;
  reports: number;
  cut_off: number;
  /** Reports that list sources and place none in the text. */
  cited_as_whole: number;
  /** The models that the vendor says wrote them. */
  models: string[];
  /** Cited pages, by status. */
  pages: Record<string, number>;
  /** Judged claims, by verdict. */
  claims: Record<string, number>;
}

export interface ResearchFields {
  citations?: CitationTotals[];
}

/** With less than this checked, a share says little about the whole. */
const ENOUGH = 0.7;
/** Reports under this share of the size of another provider's are thin. */
const THIN = 1 / 3;

function totalsOf(data: RunData, provider: string, tallies: CitationTally[]): CitationTotals {
  const totals = (tally: typeof pages): Record<string, number> =>
    Object.fromEntries(tally.keys.map((key) => [key, totalOf(tally, data, provider, key)]).filter(([, n]) => n !== 0));
  return {
    provider,
    reports: tallies.length,
    cut_off: tallies.filter(({ cutOff }) => cutOff).length,
    cited_as_whole: tallies.filter(({ citedAsWhole }) => citedAsWhole).length,
    models: [...new Set(tallies.flatMap(({ model }) => model ?? []))].sort(),
    pages: totals(pages),
    claims: totals(claims),
  };
}

function warningsOf(totals: CitationTotals, { name, metrics }: ProviderReport): Warning[] {
  const [undecided, checked] = [metrics.urls_undecided?.value ?? 0, metrics.claims_checked?.value ?? 1];
  return warningsFrom({
    cut_off: totals.cut_off > 0 && `${name} has ${count(totals.cut_off, 'cut-off report')}, scored as far as written.`,
    cited_as_whole:
      totals.cited_as_whole > 0 &&
      `${name} placed no citation in the text of ${count(totals.cited_as_whole, 'report')}. Any source then counts for any claim, which is an easier test.`,
    urls_undecided:
      undecided > 1 - ENOUGH &&
      `${percent(undecided)} of the pages that ${name} cites could not be decided, and its URL validity leaves them out.`,
    claims_unchecked:
      checked < ENOUGH &&
      `Only ${percent(checked)} of the cited claims of ${name} could be checked. Its support rests on those, and may be too high or too low.`,
    several_models: totals.models.length > 1 && `${name} answered with several models: ${listOf(totals.models)}.`,
  });
}

/** A share says nothing of how much was said, so a report can do well by risking little. */
function thinWarnings(providers: ProviderReport[], headline: string): Warning[] {
  const [metric, noun] = headline === 'url_validity' ? ['citations', 'cited pages'] : ['claim_count', 'claims'];
  const sizes = providers.map(({ name, metrics }) => ({ name, size: metrics[metric]?.value ?? 0 }));
  const most = sizes.reduce((a, b) => (b.size > a.size ? b : a));
  return sizes
    .filter(({ size }) => size > 0 && size < THIN * most.size)
    .map(({ name, size }) => ({
      code: 'thin_reports',
      message: `A report of ${name} has ${size.toFixed(1)} ${noun} on average, and one of ${most.name} ${most.size.toFixed(1)}. The headline is a share, so saying little may flatter ${name}.`,
    }));
}

const OLD_HEADLINE = {
  code: 'old_headline',
  message:
    'This scoring leaves out the claims that cite nothing or a missing page, which flatters a provider that makes them. Run "searchproof rescore" to count them.',
};

export const researchPart: ReportPart<ResearchFields> = async (data, { providers, run: { headline } }) => {
  if (!data.trials.some(({ facts }) => facts.citations)) return {};
  const trials = headlineTrials(data);
  const rows = providers.map((provider) => {
    const done = (trials.get(provider.name) ?? []).filter(({ state }) => state !== 'pending');
    const totals = totalsOf(
      data,
      provider.name,
      done.flatMap(({ facts }) => facts.citations ?? []),
    );
    return { totals, warnings: warningsOf(totals, provider) };
  });
  return {
    fields: { citations: rows.map(({ totals }) => totals) },
    warnings: [
      ...(headline === 'claims_supported' ? [OLD_HEADLINE] : []),
      ...rows.flatMap(({ warnings }) => warnings),
      ...(scoresCitations(headline) ? thinWarnings(providers, headline) : []),
    ],
  };
};
