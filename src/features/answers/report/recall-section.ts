import { metricCell, noted, providerCell, type Section, section, table } from '../../../render/document.js';
import { byMetric, labelOf } from '../../../report/catalog.js';
import type { Report } from '../../../report/types.js';

export function recallSection({ providers }: Report): Section {
  const depths = [...new Set(providers.flatMap(({ metrics }) => Object.keys(metrics)))].filter((name) =>
    /^ar@\d+$/.test(name),
  );
  depths.sort(byMetric);
  const rows = providers
    .filter(({ baseline }) => !baseline)
    .flatMap(({ name, metrics }) =>
      depths.map((depth, index) => [
        index === 0 ? providerCell(name) : '',
        labelOf(depth),
        { ...metricCell(depth, metrics[depth]), bar: metrics[depth] },
      ]),
    );
  const note = 'AR@k is the share of queries where one of the first k results holds the answer.';
  return section('recall', 'Answer recall', noted(table(['Provider', 'Depth', 'Recall'], rows), note));
}
