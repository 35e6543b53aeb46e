import type { Decision } from '../../config/decision.js';
import { type Column, pairedGap } from '../../stats/gap.js';
import { outdoes } from './challenges.js';
import { type Candidate, type Contest, FEWEST_QUERIES } from './contest.js';
import { entrantOf, shortfalls } from './pick.js';
import { rule } from './rule.js';
import { warily } from './wary.js';

/** Early stopping looks again once there are this many times the queries, so that all its looks take linear time. */
const GROWTH = 1.05;

/** The number of queries at which to look, after a look at `last`. */
export function nextLook(last = 0): number {
  return Math.max(FEWEST_QUERIES, Math.ceil(last * GROWTH));
}

export interface Stops {
  /** Those that can no longer be the pick, each with the rival that shows it. */
  dropped: { provider: string; behind: string }[];
  /** The verdict is settled, and more queries are not likely to put the pick out or bring a rival back. */
  ended: boolean;
}

/** What one band can stop asking, on the queries so far. `hard` tells which of them are hard. */
export function stopsOf(contest: Contest, decision: Decision, hard: readonly boolean[] = []): Stops {
  const { entrants, picked, applied, leftOut, settled } = rule(contest, decision);
  const { candidates } = contest;
  const limit = decision.max_p95_ms;
  const onHard = ({ scores }: Candidate): Column => scores.map((score, at) => (hard[at] ? score : Number.NaN));
  const trailsOnHard = (own: Candidate, other: Candidate): boolean => {
    const { value, error } = pairedGap(onHard(other), onHard(own), { units: own.units });
    return value > error / 2;
  };
  // Nothing may rest on a provider that the limit on waits or the hard queries could yet put out.
  const secure = entrants.filter(
    (entrant) =>
      (limit === undefined || (entrant.p95.high ?? Number.POSITIVE_INFINITY) <= limit) &&
      !(hard.includes(true) && entrants.some((other) => trailsOnHard(entrant, other))),
  );
  const running = secure.filter(({ stop }) => !stop);
  const best = running.length > 0 ? [...shortfalls(running)].find(([, behind]) => behind === 0)?.[0] : undefined;
  const leaders = [...new Set([picked?.pick, best])].flatMap((leader) => running.filter((it) => it === leader));
  const dropped = candidates.flatMap((candidate) => {
    if (candidate.stop) return [];
    // Ungraded trials count in favour of the one that would be dropped, and against the leader.
    const cases = [candidate.scores, ...(candidate.ungraded ? [candidate.ungraded.right] : [])];
    const forms = cases.map((scores) => entrantOf(candidate, applied.wrong_answer_usd, scores));
    const leader = leaders.find((it) =>
      [it, ...(it.wary ? [entrantOf(warily(it), applied.wrong_answer_usd)] : [])].every((form) =>
        forms.every((entrant) => outdoes(form, entrant, contest, applied)),
      ),
    );
    return leader ? { provider: candidate.name, behind: leader.name } : [];
  });
  const mayReturn = candidates.some(
    ({ name, stop, p95 }) =>
      !stop &&
      leftOut.some(({ provider, cause }) => provider === name && cause === 'wait') &&
      !dropped.some(({ provider }) => provider === name) &&
      (p95.low ?? 0) <= (limit ?? 0),
  );
  return { dropped, ended: settled && !mayReturn && secure.some((it) => it === picked?.pick) };
}
