import type { Decision } from '../../../config/decision.js';
import { type Candidate, type Contest, FEWEST_QUERIES, gradedOf } from '../../../report/decision/contest.js';
import {
  type Entrant,
  entrantOf,
  fastestOf,
  gapOf,
  isCheaper,
  pickAmong,
  shortfalls,
} from '../../../report/decision/pick.js';
import { rivalsOf } from '../../../report/decision/rivals.js';
import { warily } from '../../../report/decision/wary.js';

// The race of `tune`. It only chooses what to confirm, so it takes no care over how often it looks.

/** One-sided 95% for one look at one pair. */
const BOLDNESS = 1.645;
export const MOST_RIVALS = 2;

/** The number of queries at which the round after one of `last` ends. */
export function nextRound(last = 0): number {
  return Math.max(FEWEST_QUERIES, last + 10, Math.ceil(last * 1.2));
}

/** How many standard errors `leader` is past the lead at which `entrant` can no longer be the pick. */
function leadOver(leader: Entrant, entrant: Entrant, { margin_points, wrong_answer_usd }: Decision): number {
  if (leader.name === entrant.name || (wrong_answer_usd && !leader.costs)) return Number.NEGATIVE_INFINITY;
  const margin = wrong_answer_usd ? 0 : margin_points / 100;
  const favoured = isCheaper(entrant, leader) || !fastestOf([entrant, leader]).includes(leader);
  // A dearer setup must win by the margin, and a cheaper one may lose by it.
  const bar = isCheaper(leader, entrant) ? -margin : favoured ? margin : 0;
  const { value, error } = gapOf(leader, entrant);
  return (value - bar) / error;
}

export interface Heat {
  /** The pick on the queries so far. Undefined if nobody can be picked. */
  leader: string | undefined;
  /** Those that can no longer be the pick, each with the setup that shows it. */
  dropped: { provider: string; behind: string }[];
  /** All that could be picked but the leader, the nearest first. */
  chasers: string[];
}

/** Where the setups that are still in the race stand. */
export function heatOf(contest: Contest, decision: Decision): Heat {
  const { rivals, leftOut, sparse } = rivalsOf(contest, decision);
  const causeOf = ({ name }: Candidate) => leftOut.find(({ provider }) => provider === name)?.cause;
  const field = rivals.length > 0 ? rivals : sparse.filter((it) => gradedOf(it) > 0);
  // An unknown price must not win as if it were none.
  const applied = field.every(({ costs }) => costs) ? decision : { ...decision, wrong_answer_usd: undefined };
  const entrants = field.map((it) => entrantOf(warily(it), applied.wrong_answer_usd));
  const pick = pickAmong(entrants, applied)?.pick;
  if (!pick) return { leader: undefined, dropped: [], chasers: [] };
  const best = [...shortfalls(entrants)].find(([, behind]) => behind === 0)?.[0] ?? pick;

  const dropped = contest.candidates.flatMap((candidate) => {
    const cause = causeOf(candidate);
    if (candidate.name === pick.name || rivals.length === 0) return [];
    const tooSlow = cause === 'wait' && (candidate.p95.low ?? 0) > (decision.max_p95_ms ?? 0);
    // Ungraded trials count in favour of the one that would be dropped.
    const own = entrantOf(candidate, applied.wrong_answer_usd, candidate.ungraded?.right);
    const ahead = tooSlow || cause === 'hard' ? pick : [pick, best].find((it) => leadOver(it, own, applied) > BOLDNESS);
    return ahead ? { provider: candidate.name, behind: ahead.name } : [];
  });
  const chasers = entrants
    .filter((it) => it !== pick)
    .map((it) => ({ name: it.name, lead: leadOver(pick, it, applied) }))
    .sort((a, b) => a.lead - b.lead || 0);
  return { leader: pick.name, dropped, chasers: chasers.map(({ name }) => name) };
}

/** The rivals of the winner: those still in the race, or else the nearest of the last to leave it. */
export function rivalsIn({ dropped, chasers }: Heat): string[] {
  const left = chasers.filter((name) => !dropped.some(({ provider }) => provider === name));
  return left.length > 0 ? left.slice(0, MOST_RIVALS) : chasers.slice(0, 1);
}
