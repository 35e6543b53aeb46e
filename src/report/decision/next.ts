import { DEFAULT_DECISION, type Decision } from '../../config/decision.js';
import { sumKnown } from '../../core/collections.js';
import { shellWord } from '../../core/words.js';
import { costPerTask } from './break-even.js';
import { isOpen } from './challenges.js';
import { askedOf, type Candidate, type Contest, reachOf } from './contest.js';
import type { Ruling } from './rule.js';
import type { Next, Setting } from './types.js';

/** The purchase of so many more queries for these providers. One that was stopped is also asked those that it missed. */
export function purchase(
  queries: number,
  buyers: Candidate[],
  { contest, setting }: { contest: Contest; setting: Setting },
  decision: Decision,
): Next {
  const total = reachOf(contest) + queries;
  const limit = Math.max(total, setting.queries.length);
  const costs = buyers.map((buyer) => {
    const usd = setting.usdPerQuery.get(buyer.name) ?? null;
    return usd === null ? null : usd * (total - askedOf(buyer));
  });
  const providers = buyers.map(({ name }) => name);
  const lacking = Math.max(0, limit - setting.queries.length - setting.unasked);
  // Early stopping and the new report must serve the same decision, also where flags gave it.
  const flags = (['margin_points', 'wrong_answer_usd', 'max_p95_ms'] as const).flatMap((name) =>
    decision[name] === DEFAULT_DECISION[name] ? [] : [`--${name.replaceAll('_', '-')}`, String(decision[name])],
  );
  const words = [
    'searchproof',
    'run',
    '--continue',
    setting.runId,
    '--limit',
    String(limit + (setting.race?.queries ?? 0)),
    ...providers.flatMap((name) => ['--only', name]),
    ...flags,
  ];
  return { queries, providers, usd: sumKnown(costs), rows_to_add: lacking, command: words.map(shellWord).join(' ') };
}

/** The most that settling the verdict could save in a year. Null where what is at risk has no price. */
export function yearlyStake({ picked, challenges, applied }: Ruling): number | null {
  const { tasks_per_month: tasks, wrong_answer_usd: worth } = applied;
  if (!picked || tasks === undefined) return null;
  const perTask = challenges.filter(isOpen).map(({ rival, most }) => {
    if (worth) return most * worth;
    const [own, other] = [costPerTask(picked.pick), costPerTask(rival)];
    return own !== null && other !== null && other < own ? own - other : Number.POSITIVE_INFINITY;
  });
  const stake = 12 * tasks * Math.max(0, ...perTask);
  return Number.isFinite(stake) ? stake : null;
}
