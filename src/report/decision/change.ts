import type { Decision } from '../../config/decision.js';
import { intervalOf } from '../../stats/gap.js';
import { costPerTask } from './break-even.js';
import type { Candidate, Contest } from './contest.js';
import { type Entrant, entrantOf, gapOf } from './pick.js';
import type { Ruling } from './rule.js';
import type { Change, Setting } from './types.js';
import { warily } from './wary.js';

/** What a team gains and loses by going from its current provider to the pick. */
export function changeOf(
  { picked, corrected, wary }: Ruling,
  contest: Contest,
  { queries }: Setting,
  decision: Decision,
): Change | null {
  const today = contest.candidates.find(({ name }) => name === decision.current);
  if (!picked || !today) return null;
  const current = wary ? warily(today) : today;
  const { pick } = picked;
  const stays = pick.name === current.name;
  const scored = (it: Candidate): Entrant =>
    corrected && current.corrected
      ? entrantOf(it, undefined, it.corrected?.scores, it.corrected?.doubt)
      : entrantOf(it, undefined);
  const gap = gapOf(scored(pick), scored(current));
  const interval = stays ? { value: gap.value, low: gap.value, high: gap.value } : intervalOf(gap, contest.anytime);
  const [to, from] = [costPerTask(pick), costPerTask(current)];
  const usd = stays ? 0 : to === null || from === null ? null : to - from;
  const gain = (at: number): number => (pick.scores[at] ?? Number.NaN) - (current.scores[at] ?? Number.NaN);
  return {
    current: current.name,
    action: stays ? 'stay' : 'switch',
    difference: gap.n === 0 ? null : interval,
    usd_per_task: usd,
    monthly_usd: usd === null || decision.tasks_per_month === undefined ? null : usd * decision.tasks_per_month,
    better: queries.filter((_, at) => gain(at) > 1e-9).length,
    worse: queries.filter((_, at) => gain(at) < -1e-9).map(({ id, query }) => ({ id, query })),
  };
}
