import { depthOf } from '../../../config/row-config.js';
import { count, grouped, listOf } from '../../../core/words.js';
import {
  metricTable,
  noted,
  providerCell,
  quiet,
  type Section,
  section,
  table,
  tallyCell,
} from '../../../render/document.js';
import type { Report } from '../../../report/types.js';
import { missesSection } from './miss-sections.js';
import type { Grades } from './pool.js';
import { GRADE_KEYS, results as tally } from './tallies.js';

function poolNote({ pool, relevant_grade, passages }: Grades, depth: number): string {
  const parts = [
    ...(pool.qrels ? [`the qrels (${pool.qrels})`] : []),
    ...(passages.person + passages.model + passages.rules > 0 ? [`the top ${depth} of ${listOf(pool.providers)}`] : []),
    ...(pool.found_by_hand > 0 ? [`${count(pool.found_by_hand, 'page')} found by hand`] : []),
  ];
  const bare = pool.queries_with_nothing_relevant;
  return [
    `Grade ${relevant_grade}${relevant_grade === 3 ? '' : ' or more'} counts as relevant.`,
    `Recall and nDCG are measured against pool ${pool.id}, and cannot be compared with those of another pool.`,
    `It holds ${count(pool.relevant_documents, 'relevant document')}, from ${parts.join('; ')}.`,
    ...(bare > 0 ? [`For ${count(bare, 'query', 'queries')} it holds none, which scores 0.`] : []),
  ].join(' ');
}

function gradersNote({ passages: { person, qrels, model, rules, unjudged } }: Grades): string {
  const graders = Object.entries({ people: person, 'the qrels': qrels, 'the judge': model, 'the rules': rules });
  const parts = graders.flatMap(([who, n]) => (n > 0 ? `${grouped(n)} graded by ${who}` : []));
  const all = [...parts, ...(unjudged > 0 ? [`${grouped(unjudged)} unjudged`] : [])];
  const limit =
    rules > 0 ? ' The rules only look for the literal answer: a passage without it gets 0, even if it helps.' : '';
  return `Distinct passages: ${listOf(all) || 'none'}.${limit}`;
}

function gradesSection({ grades, providers, method, unanswerable }: Report): Section | [] {
  if (!grades) return [];
  const depth = depthOf(method.results, providers);
  const ranking = metricTable(providers, [
    ...['hit', 'precision', 'recall', 'ndcg'].map((name) => `${name}@${depth}`),
    'mrr',
  ]);
  const scored = providers.some(({ metrics }) => metrics.mrr?.n);
  const rows = grades.providers.map(({ name, hits, by_grade, unjudged, duplicates }) => [
    providerCell(name),
    tallyCell(tally, 'all', hits),
    ...GRADE_KEYS.map((key, grade) => tallyCell(tally, key, by_grade[grade] ?? 0)).reverse(),
    tallyCell(tally, 'unjudged', unjudged),
    tallyCell(tally, 'duplicate', duplicates),
  ]);
  const apparent = metricTable(unanswerable?.providers ?? [], ['apparent_answers'], { among: 'unanswerable' });
  const flags = metricTable(providers, ['only_unacceptable_source', 'only_stale_source']);
  return section(
    'grades',
    'Graded results',
    scored && [...ranking, quiet(poolNote(grades, depth))],
    table(['Provider', 'Results', 'Grade 3', '2', '1', '0', 'Unjudged', 'Duplicates'], rows),
    quiet(gradersNote(grades)),
    metricTable(providers, ['duplicate_share', 'unjudged_share', 'only_unacceptable_source', 'only_stale_source']),
    flags.length > 0 &&
      quiet('"Only" is the share of queries where results stated the answer, but all of them came from such a source.'),
    noted(
      apparent,
      'Apparent answers: the share of unanswerable queries where a result looks like an answer. Lower is better.',
    ),
  );
}

export function gradeSections(report: Report): Section[] {
  return [gradesSection(report), missesSection(report)].flat();
}
