import { pageKey } from '../../../core/urls.js';
import { count, listOf, shorten } from '../../../core/words.js';
import { type Block, formatValue, list } from '../../../render/document.js';
import type { CitationAudit } from './audit.js';

function summary({ metrics, citations, dangling_markers, consulted, cut_off }: CitationAudit): Block {
  const value = (name: string): string => formatValue(name, metrics[name]?.value);
  const share = (name: string, base: string): string =>
    metrics[name]?.n ? `${value(name)} of ${metrics[name].n} ${base}` : 'unknown';
  const listed = citations.filter(({ links }) => links === 0).length;
  const rows = {
    Citations: `${count(citations.length, 'page')}, cited in ${count(metrics.citation_links?.value ?? 0, 'place')}${listed > 0 ? `; ${listed} only listed` : ''}`,
    'Only consulted': consulted.length > 0 && count(consulted.length, 'page'),
    'Markers that point nowhere': listOf(dangling_markers.map((marker) => `[${marker}]`)),
    'URL validity':
      metrics.urls_undecided &&
      `${share('url_validity', 'decided')}; ${value('urls_undecided')} undecided; ${value('url_validity_of_all')} of all`,
    'Domain diversity':
      metrics.cited_domains &&
      `${value('domain_diversity')} over ${count(metrics.cited_domains.value ?? 0, 'domain')}; effectively ${value('effective_domains')}`,
    'Claims backed': metrics.claims_backed && `${value('claims_backed')} of all but those whose pages block us`,
    'Claims supported':
      metrics.claims_checked &&
      `${share('claims_supported', 'checked')}; ${share('claims_checked', 'cited')} could be checked`,
    'Claims with no citation': metrics.claims_uncited && share('claims_uncited', 'claims'),
    'Cut off': cut_off,
  };
  return { kind: 'facts', rows: Object.entries(rows).flatMap(([name, text]) => (text ? [[name, text]] : [])) };
}

/** One report's check: every page, the claims that are not supported, and the figures. */
export function auditBlocks(audit: CitationAudit): Block[] {
  const pages = audit.citations.map(({ url, final_url, status, reason, domain }) => {
    if (status === 'unresolved') return `unresolved: ${domain ?? 'unknown publisher'}. ${reason}`;
    if (status === 'unchecked') return url;
    const moved = final_url && pageKey(final_url) !== pageKey(url) ? ` → ${final_url}` : '';
    return `${status}: ${url}${moved}${status === 'live' ? '' : ` (${reason.replace(/\.$/, '')})`}`;
  });
  const doubts = audit.claims.flatMap(({ text, verdict, reason, quote }) => {
    if (verdict === null || verdict === 'supported') return [];
    const evidence = quote ? ` The page says: "${shorten(quote.text, 300)}" ${quote.url}` : '';
    return `${verdict.replaceAll('_', ' ')}: "${shorten(text, 300)}" ${reason ?? ''}${evidence}`;
  });
  return [...list(pages), ...list(doubts), summary(audit)];
}
