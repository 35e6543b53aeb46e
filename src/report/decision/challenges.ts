import type { Decision } from '../../config/decision.js';
import { criticalValue, type Gap } from '../../stats/gap.js';
import { type Contest, FEWEST_QUERIES } from './contest.js';
import { type Entrant, fastestOf, gapOf, isCheaper } from './pick.js';

/** A rival so many standard errors behind the pick takes no share of the error rate. */
const FAR_BEHIND = 4;

/** What one rival could still do to the pick. */
export interface Challenge {
  rival: Entrant;
  /** The rival's lead over the pick. */
  gap: Gap;
  /** The most that this lead can be, with 95% confidence over all rivals at once. */
  most: number;
  /** What the lead must be shown to stay under: the margin, or 0 where the rival's price speaks for it. */
  bar: number;
  /** How many claims share the error rate. */
  comparisons: number;
}

export const isNear = ({ value, error }: Pick<Gap, 'value' | 'error'>): boolean => value >= -FAR_BEHIND * error;

export const isOpen = ({ most, bar }: Challenge): boolean => most > bar;

/** Bounds on each rival's lead over the pick, after Hsu's (1984) multiple comparisons with the best. */
export function challengesTo(
  pick: Entrant,
  entrants: Entrant[],
  { anytime }: Contest,
  decision: Decision,
): Challenge[] {
  const rivals = entrants.filter((entrant) => entrant !== pick);
  const after = (upTo?: number): Challenge[] => {
    const gaps = rivals.map((rival) => ({ rival, gap: gapOf(rival, pick, upTo) }));
    const near = gaps.filter(({ gap }) => isNear(gap)).length;
    return gaps.map(({ rival, gap }) => {
      const cheaper = !decision.wrong_answer_usd && isCheaper(rival, pick);
      // That the pick is worth its higher price is a further claim, and takes a further share of the error rate.
      const comparisons = near + Number(cheaper);
      const most = gap.value + criticalValue(comparisons, gap.size, anytime) * gap.error;
      return { rival, gap, most, bar: cheaper ? 0 : decision.margin_points / 100, comparisons };
    });
  };
  // Anytime bounds hold together, so the queries that were under way when the run was decided cannot undo it.
  const then = anytime && pick.stop ? after(pick.stop.after) : [];
  return after().map((now, at) => ({ ...now, most: Math.min(now.most, then[at]?.most ?? now.most) }));
}

/**
 * Whether `leader` shows that `entrant` cannot be the pick. It must be surely better, and by more than the margin
 * where price or speed could speak for the other.
 */
export function outdoes(
  leader: Entrant,
  entrant: Entrant,
  { anytime, candidates }: Contest,
  decision: Decision,
): boolean {
  const favoured =
    isCheaper(entrant, leader) || (!isCheaper(leader, entrant) && !fastestOf([entrant, leader]).includes(leader));
  const bar = favoured && !decision.wrong_answer_usd ? decision.margin_points / 100 : 0;
  if (leader.name === entrant.name || (decision.wrong_answer_usd && !leader.costs)) return false;
  return [undefined, ...(anytime && entrant.stop ? [entrant.stop.after] : [])].some((upTo) => {
    const { value, error, n, size } = gapOf(leader, entrant, upTo);
    return (
      n >= FEWEST_QUERIES && value > bar && value - criticalValue(candidates.length - 1, size, anytime) * error > bar
    );
  });
}
