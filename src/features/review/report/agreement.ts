import { UNKNOWN } from '../../../report/metrics.js';
import type { Metric } from '../../../report/types.js';
import { clusteredShare, confusion, type Distance, kappaInterval, squared, unequal } from '../../../stats/agreement.js';

/** Two labels for one thing. Things of one query are not independent. */
export interface LabelPair {
  a: string;
  b: string;
  query: string;
}

export interface Agreement {
  n: number;
  agreement: Metric;
  /** Cohen's. */
  kappa: Metric;
  /** With quadratic weights, where the labels are steps on a scale. */
  weighted_kappa?: Metric;
  /** A row for each of the first side's labels, a column for each of the second's. */
  confusion: { labels: string[]; counts: number[][] };
}

export function shareOf(things: { hit: boolean; cluster: string }[]): Metric {
  return things.length === 0 ? UNKNOWN : { ...clusteredShare(things), n: things.length };
}

/** `scale` runs from worst to best. Labels that are not on it count as they are, after it. */
export function agreementOf(pairs: LabelPair[], scale: string[], ordinal: boolean): Agreement {
  const labels = [...new Set([...scale, ...pairs.flatMap(({ a, b }) => [a, b])])];
  const ratings = pairs.map(({ a, b, query }) => ({ a: labels.indexOf(a), b: labels.indexOf(b), cluster: query }));
  const n = pairs.length;
  const kappaBy = (distance: Distance): Metric => ({
    ...(kappaInterval(ratings, labels.length, distance) ?? UNKNOWN),
    n,
  });
  const numbers = labels.map(Number);
  const step = (place: number): number => (numbers.some(Number.isNaN) ? place : (numbers[place] ?? place));
  return {
    n,
    agreement: shareOf(ratings.map(({ a, b, cluster }) => ({ hit: a === b, cluster }))),
    kappa: kappaBy(unequal),
    ...(ordinal ? { weighted_kappa: kappaBy((a, b) => squared(step(a), step(b))) } : {}),
    confusion: { labels, counts: confusion(ratings, labels.length) },
  };
}
