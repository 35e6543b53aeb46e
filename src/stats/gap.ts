import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import { estimate, PLAIN, type Unit } from './clusters.js';
import { ALPHA, type Interval } from './intervals.js';

/** A value for each query of a run, in its order. NaN where there is none. */
export type Column = readonly number[];

export interface Gap {
  value: number;
  /** Its standard error. */
  error: number;
  n: number;
  /** How many independent queries those are worth. */
  size: number;
}

/**
 * Squared differences that are added to those seen, as Agresti and Coull (1998) add to a share. Two providers that
 * agreed on every query so far are not thereby known to be equal.
 */
const UNSEEN = 4;
/** The number of queries over the spread of the mixture. The bounds are tightest from about 100 to 500 queries. */
const MIXTURE = 25;

/** Where the two agree on whole clusters, the disagreements that were not seen may be whole clusters too. */
function unseenIn(gaps: number[], units: Unit[]): number {
  const differing = new Set(units.flatMap(({ cluster }, at) => (gaps[at] === 0 ? [] : cluster)));
  const agreeing = units.filter(({ cluster }) => !differing.has(cluster)).length / units.length;
  const each = units.length / new Set(units.map(({ cluster }) => cluster)).size;
  return UNSEEN * (1 + (each ** 2 - 1) * agreeing ** 2);
}

/**
 * The mean of a − b on the queries that both have, among the first `upTo`. `doubt` is any further variance of the sum.
 * Every gap that the decision uses comes from here.
 */
export function pairedGap(
  a: Column,
  b: Column,
  { upTo = a.length, doubt = 0, units }: { upTo?: number; doubt?: number; units?: readonly Unit[] } = {},
): Gap {
  const [gaps, own]: [number[], Unit[]] = [[], []];
  let [n, total, squares] = [0, 0, 0];
  for (let at = 0; at < upTo; at++) {
    const difference = (a[at] ?? Number.NaN) - (b[at] ?? Number.NaN);
    if (Number.isNaN(difference)) continue;
    n++;
    total += difference;
    squares += difference * difference;
    if (!units) continue;
    gaps.push(difference);
    own.push(units[at] ?? PLAIN);
  }
  if (n === 0) return { value: 0, error: Number.POSITIVE_INFINITY, n, size: n };
  if (units) return { ...estimate(gaps, own, { unseen: unseenIn(gaps, own) + doubt }), n };
  return { value: total / n, error: Math.sqrt(Math.max(0, squares - total ** 2 / n) + UNSEEN + doubt) / n, n, size: n };
}

/** The mean of one column, as its gap from nothing. */
export function levelOf(column: Column, units?: readonly Unit[]): Gap {
  const zeros = column.map(() => 0);
  return pairedGap(column, zeros, { units });
}

/** The 95% interval of a gap between shares, from two one-sided bounds. */
export function intervalOf({ value, error, size }: Gap, anytime: boolean): Interval {
  const half = criticalValue(2, size, anytime) * error;
  return { value, low: Math.max(-1, value - half), high: Math.min(1, value + half) };
}

/** With `growth` times the queries, if they are like those seen: the gap's standard error, and that of how far it will move. */
export function grown({ error, n }: Gap, growth: number): { error: number; drift: number } {
  const squares = Math.max(0, (error * n) ** 2 - UNSEEN);
  return {
    error: Math.sqrt(squares * growth + UNSEEN) / (n * growth),
    drift: Math.sqrt(squares * (growth - 1)) / (n * growth),
  };
}

/**
 * How many standard errors give one-sided 95% bounds for so many gaps at once, by Bonferroni's rule. With `anytime` they
 * hold at every look, by the normal mixture of Waudby-Smith and others (2024, "Time-uniform central limit theory").
 */
export function criticalValue(comparisons: number, n: number, anytime: boolean): number {
  const alpha = ALPHA / Math.max(1, comparisons);
  if (!anytime) return n < 1000 ? tQuantile(1 - alpha, Math.max(1, n - 1)) : normalQuantile(1 - alpha, 0, 1);
  const time = Math.max(1, n) / MIXTURE;
  return Math.sqrt(2 * (1 + 1 / time) * Math.log(1 + Math.sqrt(1 + time) / (2 * alpha)));
}

/** The one-sided error rate at which a gap of `z` standard errors just passes the anytime bound. */
export function anytimeP(z: number, n: number): number {
  const time = Math.max(1, n) / MIXTURE;
  return Math.sqrt(1 + time) / (2 * Math.expm1(z ** 2 / (2 * (1 + 1 / time))));
}
