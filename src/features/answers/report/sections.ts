import { pairOf } from '../../../core/collections.js';
import { count, listOf, percent, points } from '../../../core/words.js';
import {
  type Block,
  formatMetric,
  list,
  metricCell,
  metricTable,
  noted,
  paragraph,
  providerCell,
  quiet,
  type Section,
  section,
  table,
  tallyCell,
} from '../../../render/document.js';
import { pairLink } from '../../../render/links.js';
import { labelOf, nameOf } from '../../../report/catalog.js';
import type { Report } from '../../../report/types.js';
import { leaks as tally } from './tallies.js';

const EXAMPLES = 5;
const SIGNS = { dataset_page: "a data set's page", question_with_answer: 'the question beside its answer' };

function examples(items: string[]): Block[] {
  const more = items.length > EXAMPLES ? [`${items.length - EXAMPLES} more are in the JSON report.`] : [];
  return list([...items.slice(0, EXAMPLES), ...more]);
}

function answersSection({ providers, judged_against: against }: Report): Section {
  const blocks = [
    ...metricTable(providers, ['accuracy_on_gold', 'declined', 'acceptable_source']),
    ...metricTable(providers, ['search_calls', 'failed_search_calls', 'model_tokens', 'task_seconds']),
  ];
  if (blocks.length > 0) blocks.push(quiet('Counts and times are means per query.'));
  if (against && against.card + against.evidence > 0) {
    const bases = [
      [against.gold, 'gold'],
      [against.card, 'their cards'],
      [against.evidence, "the providers' pooled evidence"],
    ] as const;
    const parts = bases.flatMap(([n, basis]) => (n > 0 ? `${basis} for ${count(n, 'query', 'queries')}` : []));
    const caveat = against.evidence > 0 ? ' Evidence is weaker than gold: an error that the results share passes.' : '';
    blocks.push(paragraph(`Answers were checked against ${listOf(parts)}.${caveat}`));
  }
  return { id: 'answers', title: 'Answers', blocks };
}

function searchAddsSection({ search_adds = [], pairs, run }: Report): Section {
  const linkOf = (...names: [string, string]) => {
    const pair = pairOf(pairs, ...names);
    return pair && pairLink(pair);
  };
  const rows = search_adds.map(({ provider, baseline, difference: { value, low, high }, clear }) => [
    providerCell(provider),
    baseline,
    { text: `${points(value)} (${points(low)} to ${points(high)})`, trials: linkOf(provider, baseline) },
    clear ? 'yes' : 'no',
  ]);
  const columns = ['Provider', 'Over', 'Points gained', 'Clear'];
  const note = `The gain in ${nameOf(run.headline)} over the same model answering unaided.`;
  return section('search-adds', 'What search adds', noted(table(columns, rows), note));
}

function leaksSection({ leaks, providers, run: { headline } }: Report): Section | [] {
  if (!leaks) return [];
  const rows = providers.map(({ name, metrics }) => [
    providerCell(name),
    tallyCell(
      tally,
      'flagged',
      new Set(leaks.hits.filter(({ provider }) => provider === name).map(({ query_id }) => query_id)).size,
    ),
    metricCell(headline, metrics[headline]),
    metricCell(headline, leaks.without.find((figures) => figures.name === name)?.metrics[headline], {
      count: `${tally.name}:clean`,
    }),
  ]);
  const columns = ['Provider', 'Queries flagged', labelOf(headline), `Without all ${leaks.queries} flagged`];
  const found = leaks.hits.map(
    ({ query_id, provider, url, sign }) => `${query_id}, ${provider}: ${SIGNS[sign]}, at ${url}`,
  );
  return section('leaks', 'Possible answer keys', table(columns, rows), examples(found));
}

function panelSection({ panel }: Report): Section | [] {
  if (!panel) return [];
  const { judges, agreement, recall_agreement: recall, splits } = panel;
  const shares = [
    ...(agreement ? [`${formatMetric('agreement', agreement)} of ${count(agreement.n, 'distinct answer')}`] : []),
    ...(recall ? [`${percent(recall.value)} of ${count(recall.n, 'result')}`] : []),
  ];
  const review = splits.length > 0 ? ' The split answers wait in "searchproof review".' : '';
  const text = `${listOf(judges)} agreed on ${listOf(shares)}. The majority decides.${review}`;
  const split = splits.map(
    ({ query_id, providers, votes }) =>
      `${query_id}, ${listOf(providers)}: ${votes.map((vote) => vote ?? 'no grade').join(', ')}`,
  );
  return section('panel', 'Panel of judges', paragraph(text), examples(split));
}

export function answerSections(report: Report): Section[] {
  return [answersSection, searchAddsSection, leaksSection, panelSection].flatMap((draw) => draw(report));
}
