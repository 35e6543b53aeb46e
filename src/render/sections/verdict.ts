import { count, dollars, points, shorten } from '../../core/words.js';
import { nameOf } from '../../report/catalog.js';
import type { BreakEven } from '../../report/decision/break-even.js';
import type { Change, Verdict } from '../../report/decision/types.js';
import type { Metric, Report } from '../../report/types.js';
import {
  type Block,
  type Cell,
  noted,
  paragraph,
  providerCell,
  quiet,
  type Section,
  section,
  table,
} from '../document.js';
import { metricLink } from '../links.js';

const WORSE_NAMED = 3;
const WORSE_LISTED = 100;
const COSTS = [
  ['monthly_cost_usd', 'A month'],
  ['monthly_search_cost_usd', 'Search'],
  ['monthly_fetch_cost_usd', 'Fetching'],
  ['monthly_model_cost_usd', 'Model'],
  ['monthly_failure_cost_usd', 'Failures, a month'],
  ['monthly_cost_with_failures_usd', 'With failures'],
  ['cost_with_failures_usd', 'With failures, a task'],
] as const;

export function breakEvenWords({ wrong_answer_usd: usd, side, pick }: BreakEven): string {
  return usd === 0
    ? `If a wrong answer costs you anything, ${pick} loses less.`
    : `If a wrong answer costs you ${side === 'above' ? 'more' : 'less'} than ${dollars(usd)}, the pick changes to ${pick}.`;
}

export function changeWords(
  { current, action, difference, usd_per_task, monthly_usd, better, worse }: Change,
  pick: string,
  headline: string,
  examples = WORSE_NAMED,
): string {
  if (action === 'stay') return `Stay with ${current}: it is the pick.`;
  const quality = difference
    ? `${nameOf(headline)} ${difference.value < 0 ? 'falls' : 'rises'} by ${points(Math.abs(difference.value))} points (a change of ${points(difference.low)} to ${points(difference.high)})`
    : `the change in ${nameOf(headline)} is not known`;
  const [usd, per] = monthly_usd === null ? [usd_per_task, 'task'] : [monthly_usd, 'month'];
  const cost =
    usd === null
      ? 'the change in cost is not known'
      : `you pay ${dollars(Math.abs(usd))} a ${per} ${usd < 0 ? 'less' : 'more'}`;
  const named = worse
    .slice(0, examples)
    .map(({ query }) => `"${shorten(query, 50)}"`)
    .join(', ');
  const queries = `${count(better, 'query gets', 'queries get')} better and ${count(worse.length, 'gets', 'get')} worse${named && `, such as ${named}`}.`;
  return `Switch from ${current} to ${pick}: ${quality}, and ${cost}.${difference ? ` ${queries}` : ''}`;
}

/** What follows a verdict's reason: the command that settles it, the change from today, and what would change the pick. */
export function adviceBlocks({ pick, next, change, break_even }: Verdict, { run, method }: Report): Block[] {
  const rows = next?.rows_to_add
    ? `First add ${count(next.rows_to_add, 'row')} to ${method.query_set.source}. Then this`
    : 'This';
  const purchase: Block[] = next
    ? [paragraph(`${rows} command pays only for the new calls:`), { kind: 'command', text: next.command }]
    : [];
  return [
    ...purchase,
    ...(change && pick ? [paragraph(changeWords(change, pick, run.headline))] : []),
    ...(break_even.length > 0 ? [paragraph(break_even.map(breakEvenWords).join(' '))] : []),
  ];
}

/** What goes before the verdict of an unfinished run. */
export function provisionalWords(run: Report['run']): string {
  return run.complete ? '' : 'Provisional, since the run is unfinished. ';
}

export function verdictSection(report: Report): Section {
  const { verdicts, run } = report;
  const blocks = verdicts.flatMap((verdict) => [
    paragraph(`${provisionalWords(run)}${verdicts.length > 1 ? `Band ${verdict.band}: ` : ''}${verdict.reason}`),
    ...adviceBlocks(verdict, report),
  ]);
  return { id: 'verdict', title: 'Verdict', blocks };
}

function amount(name: string, metrics: Record<string, Metric>, headline: string): Cell {
  const metric = metrics[name];
  // What failures cost follows from the score.
  const basis = name.includes('failure') ? headline : name;
  const [value, low, high] = [metric?.value, metric?.low, metric?.high].map((usd) => dollars(usd ?? null));
  const text = low === high || low === undefined ? (value ?? '') : `${value} (${low}–${high})`;
  return { text, trials: metrics[basis] && metricLink(basis, metrics[basis]) };
}

export function monthlySection({ providers, decision, run }: Report): Section {
  const { tasks_per_month: tasks, wrong_answer_usd: worth } = decision;
  const shown = COSTS.filter(([name]) => providers.some(({ metrics }) => name in metrics));
  const rows = providers
    .filter(({ baseline }) => !baseline)
    .map(({ name, metrics }) => [
      providerCell(name),
      ...shown.map(([metric]) => amount(metric, metrics, run.headline)),
    ]);
  const basis = [tasks && `${count(tasks, 'task')} a month`, worth && `${dollars(worth)} for a wrong answer`].filter(
    Boolean,
  );
  const columns = ['Provider', ...shown.map(([, label]) => label)];
  const note = `At ${basis.join(' and ')}, with 95% intervals. Judging is no part of it.`;
  return section('monthly', 'What it would cost', shown.length > 0 && noted(table(columns, rows), note));
}

export function worseSection({ verdicts }: Report): Section {
  const worse = verdicts.flatMap(({ change }) => change?.worse ?? []);
  const rows = worse.slice(0, WORSE_LISTED).map(({ id, query }) => [id, shorten(query, 100)]);
  const more =
    worse.length > rows.length && quiet(`The JSON report lists all ${count(worse.length, 'query', 'queries')}.`);
  return section('worse', 'Queries that a switch would make worse', table(['Id', 'Query'], rows), more);
}
