import { count } from '../../core/words.js';
import { boundedIn } from '../../report/bounds.js';
import { labelOf } from '../../report/catalog.js';
import type { Report } from '../../report/types.js';
import { type Block, formatValue, providerCell, quiet, type Section, section, table } from '../document.js';

/** How the queries count, where they do not all count the same and by themselves. */
export function sampleNote({ sample: { queries, clusters, weighted, effective_size } }: Report): Block[] {
  const sentences = [
    weighted && 'Figures are weighted by traffic.',
    clusters < queries &&
      `The ${count(queries, 'query', 'queries')} form ${count(clusters, 'cluster')} of related ones.`,
  ].filter(Boolean);
  const worth = `Intervals and tests take them as about ${count(Math.round(effective_size), 'independent query', 'independent queries')}.`;
  return sentences.length > 0 ? [quiet([...sentences, worth].join(' '))] : [];
}

export function boundsSection({ providers, run }: Report): Section {
  const rows = boundedIn(providers, run.headline).flatMap((metric) =>
    providers
      .filter(({ metrics }) => metrics[`${metric}_at_least`])
      .map(({ name, metrics }) => [
        providerCell(name),
        labelOf(metric),
        ...['', '_at_least', '_at_most'].map((end) => formatValue(metric, metrics[metric + end]?.value)),
      ]),
  );
  const columns = ['Provider', 'Figure', 'As graded', 'If all gaps are wrong', 'If all are right'];
  return section('bounds', 'What is ungraded', table(columns, rows));
}
