import type { Decision } from '../../config/decision.js';
import { unevenness } from '../../stats/clusters.js';
import { criticalValue, pairedGap } from '../../stats/gap.js';
import { type Challenge, challengesTo, isOpen, outdoes } from './challenges.js';
import type { Candidate, Contest, Flattery } from './contest.js';
import { type Entrant, entrantOf, type Picked, pickAmong } from './pick.js';
import { type Lineup, rivalsOf } from './rivals.js';
import { asCorrected, warily } from './wary.js';

/** Something that more queries would not clear up, under which `instead` would be the pick. */
export type Doubt =
  | { kind: 'corrected'; instead: string }
  | { kind: 'ungraded'; instead: string; provider: string; as: 'wrong' | 'right' }
  | { kind: 'flattered'; instead: string; by: Flattery }
  | { kind: 'unpriced'; instead: string };

export interface Ruling extends Omit<Lineup, 'rivals'> {
  /** The rivals, the pick among them. */
  entrants: Entrant[];
  /** Undefined if nobody is left to pick. */
  picked: Picked | undefined;
  /** The settings that were applied: without `wrong_answer_usd` where an unknown price stands in its way. */
  applied: Decision;
  /** The pick follows the scores that people's labels correct. */
  corrected: boolean;
  /** It follows the wary scores, since another would be the pick only by what flatters it. */
  wary?: true;
  challenges: Challenge[];
  doubts: Doubt[];
  settled: boolean;
}

/** Whether all rivals have corrected scores, and the correction of one is clearly not that of another. */
function judgeIsUneven(rivals: Candidate[]): boolean {
  const shifts = rivals.flatMap(({ scores, corrected, units }) => {
    if (!corrected) return [];
    const { value, n } = pairedGap(corrected.scores, scores, { units });
    const uneven = units ? unevenness(units.map(({ weight }) => weight)) : 1;
    return { value, variance: (corrected.doubt * uneven) / n ** 2, n };
  });
  if (shifts.length < rivals.length) return false;
  const orderedPairs = shifts.length * (shifts.length - 1);
  return shifts.some((a) =>
    shifts.some(
      (b) => a.value - b.value > criticalValue(orderedPairs, a.n, false) * Math.sqrt(a.variance + b.variance) + 1e-9,
    ),
  );
}

function doubtsOf(
  pick: Entrant,
  field: Entrant[],
  sparse: Candidate[],
  decision: Decision,
  corrected: boolean,
): Doubt[] {
  const worth = decision.wrong_answer_usd;
  const otherPick = (changed: Entrant[]): string[] => {
    const name = pickAmong(changed, decision)?.pick.name;
    return name === undefined || name === pick.name ? [] : [name];
  };
  const unheeded = !corrected && field.some((it) => it.corrected);
  const byLabels = unheeded ? otherPick(field.map((it) => entrantOf(it, worth, it.corrected?.scores))) : [];
  const byUngraded = [...field, ...sparse].flatMap((entrant) =>
    (['wrong', 'right'] as const).flatMap((as): Doubt[] => {
      const bound = entrant.ungraded?.[as];
      if (!bound) return [];
      const changed = entrantOf(entrant, worth, corrected ? asCorrected(entrant, bound) : bound);
      const other = (it: Entrant): Entrant =>
        it.opposed && it.ungraded ? entrantOf(it, worth, it.ungraded[as === 'wrong' ? 'right' : 'wrong']) : it;
      const names = otherPick([
        ...field.map((it) => (it === entrant ? changed : other(it))),
        ...(sparse.includes(entrant) ? [changed] : []),
      ]);
      return names.map((instead) => ({ kind: 'ungraded', instead, provider: entrant.name, as }));
    }),
  );
  return [...byLabels.map((instead): Doubt => ({ kind: 'corrected', instead })), ...byUngraded];
}

/** The ruling on these rivals' scores. */
function ruleAmong(lineup: Lineup, corrected: boolean, contest: Contest, decision: Decision): Ruling {
  const { rivals, leftOut, sparse } = lineup;
  const under = (applied: Decision): Ruling => {
    const entrants = rivals.map((it) => {
      const { scores, doubt } = (corrected && it.corrected) || { scores: it.scores, doubt: 0 };
      return entrantOf(it, applied.wrong_answer_usd, scores, doubt);
    });
    // One that was stopped has too few queries to be set against every later pick. It is enough that a rival outdoes it.
    const live = entrants.filter((it) => !it.stop || !entrants.some((other) => outdoes(other, it, contest, applied)));
    const field = live.length > 0 ? live : entrants;
    const picked = pickAmong(field, applied);
    const challenges = picked
      ? challengesTo(picked.pick, entrants, contest, applied).filter(({ rival }) => field.includes(rival))
      : [];
    const doubts = picked ? doubtsOf(picked.pick, field, sparse, applied, corrected) : [];
    const settled = picked !== undefined && doubts.length === 0 && !challenges.some(isOpen);
    return { leftOut, sparse, entrants, picked, applied, corrected, challenges, doubts, settled };
  };
  const ruling = under(decision);
  const pick = ruling.picked?.pick;
  if (!decision.wrong_answer_usd || !pick || pick.costs || rivals.length === 1) return ruling;
  // It won only because its unknown cost counted as none.
  const plain = under({ ...decision, wrong_answer_usd: undefined });
  return { ...plain, doubts: [{ kind: 'unpriced', instead: pick.name }, ...plain.doubts], settled: false };
}

/** The decision for one band: who is picked, and whether that is settled. It is pure, and linear in the queries. */
export function rule(contest: Contest, decision: Decision): Ruling {
  const lineup = rivalsOf(contest, decision);
  const corrected = judgeIsUneven(lineup.rivals);
  const seen = ruleAmong(lineup, corrected, contest, decision);
  const first = seen.picked?.pick;
  const by = first?.wary?.flatteredBy;
  if (!first || !by) return seen;
  const wary = ruleAmong({ ...lineup, rivals: lineup.rivals.map(warily) }, corrected, contest, decision);
  const doubts: Doubt[] = [{ kind: 'flattered', instead: first.name, by }];
  const instead = seen.entrants.find(({ name }) => name === wary.picked?.pick.name);
  if (!wary.picked || !instead || instead.name === first.name)
    return seen.settled && wary.challenges.some(isOpen) ? { ...seen, doubts, settled: false } : seen;
  // What was seen may be true, so it still tells what is at risk.
  const challenges = challengesTo(instead, seen.entrants, contest, seen.applied);
  return { ...wary, picked: { ...wary.picked, by }, challenges, doubts, settled: false, wary: true };
}
