import type { Source } from '../../../core/research.js';
import { exact, UNKNOWN } from '../../../report/metrics.js';
import type { Metric } from '../../../report/types.js';
import { danglingLabels, measuresOf } from '../citations/figures.js';
import type { CitationCheck, CitedPage, Claim } from '../facts.js';

/** One report's check, as `citations --json` prints it. */
export interface CitationAudit {
  format_version: 1;
  citations: (Omit<CitedPage, 'finalUrl' | 'subject'> & { final_url: string | null })[];
  /** The numbers and keys that lead to no link. */
  dangling_markers: string[];
  /** In the vendor's list of sources, and never cited. */
  consulted: Source[];
  /** Empty where there is no judge. */
  claims: (Pick<Claim, 'text' | 'cited' | 'verdict'> & {
    sources: string[];
    reason: string | null;
    quote: { url: string; text: string } | null;
  })[];
  cut_off: string | null;
  /** One report is no sample, so there are no intervals. A share's `n` is its base. */
  metrics: Record<string, Metric>;
}

export function auditOf(check: CitationCheck): CitationAudit {
  const urlOf = (page: number): string => check.pages[page]?.url ?? '';
  const measured = Object.entries(measuresOf(check)).map(([name, measure]) => [
    name,
    typeof measure === 'number' ? exact(measure, 1) : exact(measure[0] / measure[1], measure[1]),
  ]);
  return {
    format_version: 1,
    citations: check.pages.map(({ url, finalUrl, subject: _, ...rest }) => ({ url, final_url: finalUrl, ...rest })),
    dangling_markers: danglingLabels(check),
    consulted: check.consulted,
    claims: (check.claims ?? []).map(({ text, cited, pages, verdict, reason = null, quote }) => ({
      text,
      cited,
      sources: pages.map(urlOf),
      verdict,
      reason,
      quote: quote ? { url: urlOf(quote.page), text: quote.text } : null,
    })),
    cut_off: check.cutOff ?? null,
    metrics: {
      url_validity: UNKNOWN,
      domain_diversity: UNKNOWN,
      claims_supported: UNKNOWN,
      ...Object.fromEntries(measured),
    },
  };
}
