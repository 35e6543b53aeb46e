import normalQuantile from '@stdlib/stats-base-dists-normal-quantile';
import tQuantile from '@stdlib/stats-base-dists-t-quantile';
import { ascending, quantile, sum } from './describe.js';
import { type Random, seededRandom } from './random.js';

/** A figure with its 95% interval. */
export interface Interval {
  value: number;
  low: number;
  high: number;
}

export const ALPHA = 0.05;
export const Z95: number = normalQuantile(1 - ALPHA / 2, 0, 1);
const RESAMPLES = 2000;

/**
 * Wilson's (1927) score interval for a share. `successes` may be fractional, as when repeats are
 * averaged; values between 0 and 1 vary less than 0s and 1s do, so it then errs on the wide side.
 */
export function wilson(successes: number, n: number): Interval {
  const value = successes / n;
  const pull = Z95 ** 2 / n;
  const centre = (value + pull / 2) / (1 + pull);
  const half = (Z95 * Math.sqrt((value * (1 - value)) / n + pull / (4 * n))) / (1 + pull);
  return { value, low: successes <= 0 ? 0 : centre - half, high: successes >= n ? 1 : centre + half };
}

/** A percentile bootstrap of Σ parts ÷ Σ wholes that draws whole units. With no `wholes` it is that of the mean. */
export function bootstrap(parts: readonly number[], random: Random, wholes?: readonly number[]): Interval {
  const n = parts.length;
  const estimates = new Float64Array(RESAMPLES);
  for (let resample = 0; resample < RESAMPLES; resample++) {
    let part = 0;
    let whole = 0;
    for (let draw = 0; draw < n; draw++) {
      const index = (random() * n) | 0;
      part += parts[index] ?? 0;
      whole += wholes ? (wholes[index] ?? 0) : 1;
    }
    estimates[resample] = part / whole;
  }
  estimates.sort();
  const value = sum(parts) / (wholes ? sum(wholes) : n);
  return { value, low: quantile(estimates, ALPHA / 2), high: quantile(estimates, 1 - ALPHA / 2) };
}

/**
 * A quantile with the distribution-free interval from order statistics. `units` is the number of
 * independent units behind the values. A bound that the sample is too small to give is null.
 */
export function quantileInterval(
  values: readonly number[],
  share: number,
  units = values.length,
): { value: number; low: number | null; high: number | null } {
  const sorted = ascending(values);
  const half = Z95 * Math.sqrt((share * (1 - share)) / units) + 0.5 / units;
  const bound = (at: number): number | null => (at < 0 || at > 1 ? null : quantile(sorted, at));
  return { value: quantile(sorted, share), low: bound(share - half), high: bound(share + half) };
}

/** From this many units on, the normal approximation agrees with the bootstrap, and is far quicker. */
const LARGE_SAMPLE = 200;

/** Σ parts ÷ Σ wholes, with an interval that treats each pair as one independent unit. */
export function clusteredMean(parts: readonly number[], wholes: readonly number[], seed: number): Interval {
  const n = parts.length;
  if (n < LARGE_SAMPLE) return widened(bootstrap(parts, seededRandom(seed), wholes), n);
  const value = sum(parts) / sum(wholes);
  const squares = sum(parts.map((part, index) => (part - value * (wholes[index] ?? 0)) ** 2));
  const half = (Z95 * Math.sqrt((squares * n) / (n - 1))) / sum(wholes);
  return { value, low: value - half, high: value + half };
}

/** A percentile bootstrap is too narrow in a small sample, by the factor that parts z from Student's t (Hesterberg 2015). */
export function widened({ value, low, high }: Interval, n: number): Interval {
  const factor = n < 2 ? 1 : (tQuantile(1 - ALPHA / 2, n - 1) / Z95) * Math.sqrt(n / (n - 1));
  return { value, low: value - (value - low) * factor, high: value + (high - value) * factor };
}
