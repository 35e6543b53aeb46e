import { pairOf } from '../../core/collections.js';
import { count, dollars, duration, listOf, percent, points } from '../../core/words.js';
import { nameOf } from '../../report/catalog.js';
import type { ProviderReport, Report } from '../../report/types.js';
import { breakEvenWords, changeWords } from '../sections/verdict.js';
import { figureOf, reasonOf } from '../standing.js';
import type { Cast } from './cast.js';

// The memo's sentences on the decision. Each function gives its paragraphs, the weightiest first.

const PARTS = ['search', 'fetch', 'model'] as const;
const PART_NAMES = { search: 'searches', fetch: 'fetched pages', model: 'the model' };

/** What a provider costs in a month or, where no volume is given, for 1,000 tasks. */
export function billOf(provider: ProviderReport, { decision }: Report): number | null {
  const usd = figureOf(provider, 'cost_per_task_usd');
  return usd && usd * (decision.tasks_per_month ?? 1000);
}

export function costWords({ verdict, pick }: Cast, report: Report): string[] {
  if (!verdict || !pick) return [];
  const { tasks_per_month: tasks, wrong_answer_usd: worth } = report.decision;
  const bill = billOf(pick, report);
  if (bill === null)
    return [`The cost of ${pick.name} is unknown, since a price is missing. Get a quote before you sign.`];
  const parts = PARTS.flatMap((part) => {
    const usd = figureOf(pick, `${part}_per_task_usd`);
    return usd ? `${dollars(usd * (tasks ?? 1000))} for ${PART_NAMES[part]}` : [];
  });
  const split = parts.length > 1 ? `: ${listOf(parts)}` : '';
  const failures = figureOf(pick, 'monthly_failure_cost_usd');
  const source = pick.price && [pick.price.source, pick.price.date].filter(Boolean).join(', ');
  const sentences = [
    tasks
      ? `${pick.name} would cost ${bill > 0 ? 'about ' : ''}${dollars(bill)} a month at ${count(tasks, 'task')}${split}.`
      : `${pick.name} costs ${dollars(bill)} for 1,000 tasks${split}. No monthly volume was given.`,
    worth && failures && `Its wrong answers, at ${dollars(worth)} each, would cost a further ${dollars(failures)}.`,
    source && `The price is from ${source}.`,
  ];
  return [sentences.filter(Boolean).join(' '), ...verdict.break_even.map(breakEvenWords)];
}

export function todayWords({ verdict, pick, providers }: Cast, report: Report): string[] {
  const current = providers.find(({ name }) => name === verdict?.change?.current);
  if (!verdict?.change || !pick || !current) return [];
  const [from = null, to = null] = [current, pick].map((it) => figureOf(it, 'wait_p50_ms'));
  const waits = pick !== current && from !== null && to !== null;
  return [
    changeWords(verdict.change, pick.name, report.run.headline, 0),
    ...(waits ? [`The median wait goes from ${duration(from)} to ${duration(to)}.`] : []),
  ];
}

function gapWords({ verdict, pick, rival }: Cast, { pairs }: Report): string[] {
  const pair = pairOf(pairs, pick?.name, rival?.name);
  // The change from today has this gap already, and the pairs know nothing of corrected scores.
  if (!pair || verdict?.corrected || rival?.name === verdict?.change?.current) return [];
  const { value, low, high } = pair.difference;
  const [ahead, behind, least, most] = value < 0 ? [pair.b, pair.a, -high, -low] : [pair.a, pair.b, low, high];
  const standing = value === 0 ? 'level with' : `${points(Math.abs(value))} points above`;
  return [
    `On the same ${count(pair.n, 'query', 'queries')}, ${ahead} scored ${standing} ${behind}. The true gap probably lies between ${points(least)} and ${points(most)} points.`,
  ];
}

export function sureWords(cast: Cast, report: Report): string[] {
  const { verdict, pick } = cast;
  if (!verdict || !pick) return [];
  const unopposed =
    verdict.left_out.length > 0
      ? 'This is settled, since every rival is ruled out.'
      : `With no rival, nothing shows that ${pick.name} is the best choice.`;
  const shaky = (report.trust ?? []).filter(({ topic, status }) => topic === 'another_day' && status === 'weak');
  return [reasonOf(verdict).sure || unopposed, ...gapWords(cast, report), ...shaky.map(({ message }) => message)];
}

export function leftOutWords({ verdict, providers }: Cast): string[] {
  return providers.flatMap(({ name }) =>
    (verdict?.left_out ?? []).filter(({ provider }) => provider === name).map(({ why }) => `${name} ${why}.`),
  );
}

/** One line for each of the bands that the memo does not lead with. */
export function bandWords({ otherVerdicts, providers }: Cast, report: Report): string[] {
  const { run, decision } = report;
  return otherVerdicts.map((verdict) => {
    const pick = providers.find(({ name }) => name === verdict.pick);
    if (!pick) return `For ${verdict.band}: ${reasonOf(verdict).why}`;
    const bill = billOf(pick, report);
    const cost =
      bill === null ? 'cost unknown' : `${dollars(bill)} ${decision.tasks_per_month ? 'a month' : 'for 1,000 tasks'}`;
    const alone = !providers.some((it) => it !== pick && it.band === pick.band && !it.baseline);
    const standing = alone ? 'It had no rival.' : `This is ${verdict.status === 'settled' ? 'settled' : 'still open'}.`;
    return `For ${verdict.band}: ${pick.name} (${nameOf(run.headline)} ${percent(figureOf(pick, run.headline))}, ${cost}). ${standing}`;
  });
}
