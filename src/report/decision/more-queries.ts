import normalCdf from '@stdlib/stats-base-dists-normal-cdf';
import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import { LIMITS } from '../../core/limits.js';
import { mean } from '../../stats/describe.js';
import { criticalValue, grown } from '../../stats/gap.js';
import { isNear, isOpen } from './challenges.js';
import { askedOf, type Contest, reachOf } from './contest.js';
import type { Ruling } from './rule.js';

const POWER = 0.8;
const FEWEST_MORE = 10;
/** Equally likely values of the pick's own luck. Every gap shares it, and it makes half of each one's variance. */
const LUCK = Array.from({ length: 20 }, (_, at) => normalQuantile((at + 0.5) / 20, 0, 1));

/**
 * How many more queries, asked of the pick and its open rivals, settle the verdict four times in five if the gaps that
 * were seen are the true ones. Null if no query set could be that large, as when a gap lies right at the margin.
 */
export function moreQueries({ picked, challenges, applied }: Ruling, contest: Contest): number | null {
  if (!picked) return null;
  const open = challenges.filter(isOpen);
  // A cheaper rival must also stay more than the margin behind the best, or it becomes the pick.
  const cheaperCeiling = Math.max(0, ...challenges.map(({ gap }) => gap.value)) - applied.margin_points / 100;
  const chance = (more: number): number => {
    const later = open.map(({ rival, gap, ...rest }) => {
      const growth = (reachOf(contest) + more) / Math.min(askedOf(rival), askedOf(picked.pick));
      return { ...rest, ...grown(gap, growth), value: gap.value, n: gap.size * growth };
    });
    const fallen = open.filter(({ gap }) => isNear(gap)).length - later.filter(isNear).length;
    // By how many standard errors of its drift each lead may rise, and still be shown to stay under its bar.
    const slacks = later.map(({ value, error, drift, n, bar, comparisons }) => {
      const limit = bar - criticalValue(comparisons - fallen, n, contest.anytime) * error;
      return ((bar === 0 ? Math.min(limit, cheaperCeiling) : limit) - value) / drift;
    });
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
