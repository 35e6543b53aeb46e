import { count, listOf, points, shorten } from '../../../core/words.js';
import {
  type Block,
  type Cell,
  formatMetric,
  list,
  metricCell,
  paragraph,
  providerCell,
  type Section,
  section,
  table,
  tallyCell,
} from '../../../render/document.js';
import { type Link, pairLink, tallyLink } from '../../../render/links.js';
import type { Report } from '../../../report/types.js';
import { agreementTable, confusionTable } from './agreement-sections.js';
import { type Compared, comparedKey, comparedLabels, randomLabels } from './tally.js';
import type { Comparison, Correction, Disagreement, KindReport } from './types.js';

const MOST_SHOWN = 10;

function comparisonBlocks(comparison: Comparison, title: string, compared: Compared): Block[] {
  const link = (n: number, part?: Partial<Compared>): Link =>
    tallyLink(comparedLabels, comparedKey({ ...compared, ...part }), n);
  const providers = comparison.providers.map((own): [Cell, typeof own, Link] => [
    providerCell(own.name),
    own,
    link(own.n, { provider: own.name }),
  ]);
  return [
    agreementTable(title, [['All providers', comparison, link(comparison.n)], ...providers]),
    confusionTable(comparison, compared.a ?? 'People', compared.b ?? 'Judge', (first, second, n) =>
      link(n, { first, second }),
    ),
  ];
}

function disagreementLine({ query_id, providers, judge, people, fields }: Disagreement): string {
  const shown = fields.map(({ name, text }) => `${name}: ${shorten(text, 160)}`).join(' | ');
  return `${query_id} (${listOf(providers)}): judge ${judge}, people ${people}. ${shown}`;
}

function kindSection(report: KindReport): Section {
  const { kind, plural, items, labelled, sampled, graders, queued, judge, disagreements, between_graders } = report;
  const graded = `Graded by ${listOf(graders)}: ${labelled} of ${count(items, kind, plural)}. Their labels replace the machine's in this report. Only the ${sampled} drawn at random measure agreement.`;
  const waiting = `${count(queued, `${kind} waits`, `${plural} wait`)} for a person: "searchproof review --kind ${plural} --queue".`;
  const lead =
    disagreements.length > MOST_SHOWN
      ? `The first ${MOST_SHOWN} disagreements (the JSON report has more):`
      : 'The disagreements:';
  return section(
    `people-${plural}`,
    `Review of ${plural} by people`,
    labelled > 0 && paragraph(graded),
    queued > 0 && paragraph(waiting),
    judge ? comparisonBlocks(judge, 'Judge against people', { kind }) : [],
    disagreements.length > 0 && paragraph(lead),
    list(disagreements.slice(0, MOST_SHOWN).map(disagreementLine)),
    between_graders.flatMap(({ a, b, ...pair }) => comparisonBlocks(pair, `${a} against ${b}`, { kind, a, b })),
  );
}

function correctionBlocks({ providers, pairs: judged }: Report, correction: Correction): Block[] {
  const { labels_needed, pairs, verdicts } = correction;
  const text = `Too few random labels to correct every provider's accuracy: ${count(labels_needed, 'more is', 'more are')} needed. Run "searchproof review --ungraded --count ${labels_needed}".`;
  const wanting = labels_needed > 0 ? [paragraph(text)] : [];
  if (correction.providers.every(({ labels }) => labels === 0)) return wanting;
  const rows = correction.providers.map(({ name, labels, labels_needed }) => {
    const metrics = providers.find((provider) => provider.name === name)?.metrics;
    const metric = metrics?.accuracy_corrected;
    const figure =
      labels_needed > 0
        ? `needs ${count(labels_needed, 'more label')}`
        : {
            ...metricCell('accuracy', metrics?.accuracy),
            text: formatMetric('accuracy_corrected', metric),
            bar: metric,
          };
    return [providerCell(name), figure, tallyCell(randomLabels, '', labels)];
  });
  const gaps = pairs.map(({ a, b, difference: { value, low, high }, winner }) => {
    const pair = judged.find((it) => [a, b].includes(it.a) && [a, b].includes(it.b));
    const text = `${points(value)} (${points(low)} to ${points(high)})`;
    return [`${a} − ${b}`, { text, trials: pair && pairLink(pair) }, winner ?? 'tied'];
  });
  return [
    ...table(['Provider', 'Accuracy corrected', 'Random labels'], rows),
    ...table(['Pair', 'Corrected gap, points', 'Better'], gaps),
    ...verdicts.map(({ reason }) => paragraph(reason)),
    ...wanting,
  ];
}

export function reviewSections(report: Report): Section[] {
  const { kinds = [], correction } = report.people ?? {};
  // Before the first label, the warning that asks for a spot check is the one thing to do.
  const begun = kinds.some(({ labelled }) => labelled > 0);
  const blocks = correction && begun ? correctionBlocks(report, correction) : [];
  return [...kinds.map(kindSection), { id: 'correction', title: "Accuracy corrected for the judge's errors", blocks }];
}
