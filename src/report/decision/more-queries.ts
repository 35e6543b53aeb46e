import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import { LIMITS } from '../../core/limits.js';
import { mean } from '../../stats/describe.js';
import { criticalValue } from '../../stats/gap.js';
import { type Challenge, isOpen } from './challenges.js';
import { askedOf, type Contest } from './contest.js';
import type { Entrant } from './pick.js';
import type { Ruling } from './rule.js';

const POWER = 0.8;
const FEWEST_MORE = 10;
/** Equally likely values of the pick's own luck. Every gap shares it, and it makes half of each one's variance. */
const LUCK = Array.from({ length: 20 }, (_, at) => normalQuantile((at + 0.5) / 20, 0, 1));

/** By how many standard errors of the new queries the rival's lead may rise, and still be shown to stay under its bar. */
function slack(
  { rival, gap, bar, comparisons }: Challenge,
  pick: Entrant,
  more: number,
  anytime: boolean,
  ceiling: number,
): number {
  const growth = (pick.scores.length + more) / Math.min(askedOf(rival), askedOf(pick));
  const error = gap.error / Math.sqrt(growth);
  const limit = Math.min(ceiling, bar - criticalValue(comparisons, gap.n * growth, anytime) * error);
  return (limit - gap.value) / (error * Math.sqrt(1 - 1 / growth));
}

/**
 * How many more queries, asked of the pick and its open rivals, settle the verdict four times in five if the gaps that
 * were seen are the true ones. Null if no query set could be that large, as when a gap lies right at the margin.
 */
export function moreQueries({ picked, challenges, applied }: Ruling, { anytime }: Contest): number | null {
  if (!picked) return null;
  const open = challenges.filter(isOpen);
  // A cheaper rival must also stay more than the margin behind the best, or it becomes the pick.
  const cheaperCeiling = Math.max(0, ...challenges.map(({ gap }) => gap.value)) - applied.margin_points / 100;
  const chance = (more: number): number => {
    const slacks = open.map((it) =>
      slack(it, picked.pick, more, anytime, it.bar === 0 ? cheaperCeiling : Number.POSITIVE_INFINITY),
    );
    return mean(LUCK.map((luck) => slacks.reduce((all, each) => all * normalCdf(Math.SQRT2 * each - luck, 0, 1), 1)));
  };
  let [few, enough]: [number, number] = [FEWEST_MORE, LIMITS.rows];
  if (!(chance(enough) >= POWER)) return null;
  while (enough > 1.02 * few) {
    const middle = Math.sqrt(few * enough);
    if (chance(middle) >= POWER) enough = middle;
    else few = middle;
  }
  return Number(enough.toPrecision(2));
}
