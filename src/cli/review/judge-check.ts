import { groupBy } from '../../core/collections.js';
import { count, dollars, grouped, shorten } from '../../core/words.js';
import type { JudgeCheck } from '../../features/judge-check/score.js';
import { confusionTable, formatKappa } from '../../features/review/report/agreement-sections.js';
import { type Block, formatMetric, list, nonEmpty, type Section, section } from '../../render/document.js';

const MOST_SHOWN = 20;

function figures(check: JudgeCheck): Block {
  const { n, false_accepts, false_rejects, intervals, cost_usd } = check;
  const share = (name: string): string => formatMetric(name, intervals[name]);
  const rows: [string, string][] = [
    ['Rows', grouped(n)],
    ['Agreement', share('agreement')],
    ['Kappa', formatKappa(intervals.kappa)],
  ];
  if (check.kind === 'passage')
    rows.push(
      ['Weighted kappa', formatKappa(intervals.weighted_kappa)],
      ['Kappa, 2 and up', formatKappa(intervals.binary_kappa)],
    );
  rows.push(
    ['False accepts', `${false_accepts}, or ${share('false_accept_rate')} of the rows`],
    ['False rejects', `${false_rejects}, or ${share('false_reject_rate')} of the rows`],
  );
  if (cost_usd !== 0) rows.push(['Cost', dollars(cost_usd)]);
  return { kind: 'facts', rows };
}

export function checkSections(check: JudgeCheck): Section[] {
  const { judge, kind, disagreements, ungraded, pending } = check;
  const leftOut = [
    ...[...groupBy(ungraded, ({ reason }) => reason)]
      .slice(0, 5)
      .map(([reason, own]) => `${count(own.length, 'row')} ungraded, the first on line ${own[0]?.line}. ${reason}`),
    ...(pending > 0 ? [`${count(pending, 'row')} not reached. Run the same command to go on.`] : []),
  ];
  const items = disagreements.slice(0, MOST_SHOWN).map(({ line, query, answers, text, human, judge, reason }) => {
    const shown = [
      shorten(query, 100),
      answers && `Gold: ${shorten(answers.join('; '), 100)}`,
      text && `The ${kind}: ${shorten(text, 200)}`,
      shorten(reason, 200),
    ];
    return `Line ${line}: people ${human}, judge ${judge}. ${shown.filter(Boolean).join(' | ')}`;
  });
  const cut =
    disagreements.length > MOST_SHOWN ? `: the first ${MOST_SHOWN} of ${disagreements.length} (--json gives all)` : '';
  const title = `Judge "${judge}" against people, with 95% intervals`;
  return nonEmpty([
    section('disagreements', `Disagreements${cut}`, list(items)),
    section('left-out', 'Left out', list(leftOut)),
    section('figures', title, figures(check), confusionTable(check, 'People', 'Judge')),
  ]);
}
