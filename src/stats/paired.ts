import binomialCdf from '@stdlib/stats-base-dists-binomial-cdf';
import { mean, sum } from './describe.js';
import { bootstrap, type Interval, widened, Z95 } from './intervals.js';
import { type Random, seededRandom } from './random.js';

const PERMUTATIONS = 9999;

/** The two-sided mid-p McNemar test (Fagerland, Lydersen and Laake 2013), from the two discordant counts. */
export function mcnemarMidP(aOnly: number, bOnly: number): number {
  if (aOnly === bOnly) return 1;
  const fewer = Math.min(aOnly, bOnly);
  const n = aOnly + bOnly;
  return binomialCdf(fewer, n, 0.5) + binomialCdf(fewer - 1, n, 0.5);
}

/** Tango's (1998) score interval for the difference of two paired shares, a − b. */
export function tango(aOnly: number, bOnly: number, n: number): Interval {
  const score = (delta: number): number => {
    const linear = (2 * n - aOnly + bOnly) * delta - aOnly - bOnly;
    const root = Math.sqrt(Math.max(0, linear ** 2 + 8 * n * bOnly * delta * (1 - delta)));
    const bOnlyShare = (root - linear) / (4 * n);
    return (aOnly - bOnly - n * delta) / Math.sqrt(n * (2 * bOnlyShare + delta * (1 - delta)));
  };
  const value = (aOnly - bOnly) / n;
  const bound = (end: number): number => {
    let [inside, outside] = [value, end];
    for (let step = 0; step < 50; step++) {
      const middle = (inside + outside) / 2;
      if (Math.abs(score(middle)) <= Z95) inside = middle;
      else outside = middle;
    }
    return inside;
  };
  return { value, low: bound(-1), high: bound(1) };
}

/** The two-sided sign-flip test. The observed signs count as one draw, so p is never 0 (Phipson and Smyth 2010). */
export function permutationP(differences: readonly number[], random: Random): number {
  const moving = differences.filter((difference) => difference !== 0);
  const observed = Math.abs(sum(moving)) - 1e-9;
  let asLarge = 1;
  for (let draw = 0; draw < PERMUTATIONS; draw++) {
    let total = 0;
    for (const difference of moving) total += random() < 0.5 ? difference : -difference;
    if (Math.abs(total) >= observed) asLarge++;
  }
  return asLarge / (PERMUTATIONS + 1);
}

/** Holm's (1979) step-down correction, in the order given. */
export function holm(pValues: readonly number[]): number[] {
  const adjusted = [...pValues];
  let floor = 0;
  [...pValues.entries()]
    .sort(([, a], [, b]) => a - b)
    .forEach(([index, p], rank) => {
      floor = Math.max(floor, Math.min(1, p * (pValues.length - rank)));
      adjusted[index] = floor;
    });
  return adjusted;
}

export interface PairedTest {
  n: number;
  /** The queries on which a scored higher, and those on which b did. */
  aOnly: number;
  bOnly: number;
  p: number;
  difference: Interval;
  test: 'mcnemar' | 'permutation';
}

/** Tests per-query differences a − b. `binary` says that each side is one trial that scored 0 or 1. */
export function pairedTest(differences: readonly number[], binary: boolean, seed: number): PairedTest {
  const n = differences.length;
  const aOnly = differences.filter((difference) => difference > 1e-12).length;
  const bOnly = differences.filter((difference) => difference < -1e-12).length;
  if (binary) {
    return { n, aOnly, bOnly, p: mcnemarMidP(aOnly, bOnly), difference: tango(aOnly, bOnly, n), test: 'mcnemar' };
  }
  const random = seededRandom(seed);
  const p = permutationP(differences, random);
  const { low, high, value } = widened(bootstrap(differences, random), n);
  const resampled = { value, low: Math.max(-1, low), high: Math.min(1, high) };
  // Where every difference is the same, a bootstrap has no width, though an unseen query could differ.
  const flat = resampled.high - resampled.low < 1e-12;
  const difference = flat ? tango(Math.max(0, sum(differences)), Math.max(0, -sum(differences)), n) : resampled;
  return { n, aOnly, bOnly, p, difference: { ...difference, value: mean(differences) }, test: 'permutation' };
}
