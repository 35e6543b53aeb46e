import { type Block, type Cell, formatMetric } from '../../../render/document.js';
import type { Link } from '../../../render/links.js';
import type { Metric } from '../../../report/types.js';
import type { Agreement } from './agreement.js';

export function formatKappa(kappa: Metric | undefined): string {
  if (!kappa || kappa.value === null) return 'undefined';
  const { value, low, high } = kappa;
  return `${value.toFixed(2)}${low === null || high === null ? '' : ` (${low.toFixed(2)} to ${high.toFixed(2)})`}`;
}

export function agreementTable(title: string, rows: [name: Cell, figures: Agreement, trials?: Link][]): Block {
  const weighted = rows.some(([, { weighted_kappa }]) => weighted_kappa);
  return {
    kind: 'table',
    columns: [title, 'Labels', 'Agreement', 'Kappa', ...(weighted ? ['Weighted kappa'] : [])],
    rows: rows.map(([name, { n, agreement, kappa, weighted_kappa }, trials]) => [
      name,
      ...[
        String(n),
        formatMetric('agreement', agreement),
        formatKappa(kappa),
        ...(weighted ? [formatKappa(weighted_kappa)] : []),
      ].map((text) => ({ text, trials })),
    ]),
  };
}

export function confusionTable(
  { confusion: { labels, counts } }: Pick<Agreement, 'confusion'>,
  first: string,
  second: string,
  linkOf?: (first: string, second: string, n: number) => Link,
): Block {
  return {
    kind: 'table',
    columns: [first, ...labels.map((label) => `${second}: ${label}`)],
    rows: labels.map((label, row) => [
      label,
      ...(counts[row] ?? []).map((n, at) => ({ text: String(n), trials: linkOf?.(label, labels[at] ?? '', n) })),
    ]),
  };
}
