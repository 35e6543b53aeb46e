import { mean } from './describe.js';
import { ALPHA, type Interval } from './intervals.js';

// Tests by betting (Waudby-Smith and Ramdas 2024). A gambler bets that each value will be above a
// supposed mean. If the true mean is no higher, the chance that their wealth ever reaches 1/α is at
// most α (Ville's inequality), however often one looks and whenever one stops.

/** The starting wealth is split over these stakes, so that small and large gaps are both found. */
const STAKES = [0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8];

/** Bets that values from −1 to 1 have a mean above 0. */
class Gambler {
  /** The most wealth ever held, starting from 1. */
  peak = 1;
  /** How many values had been seen then. */
  peakAt = 0;
  #seen = 0;
  #logs = STAKES.map(() => 0);

  observe(value: number): void {
    this.#seen++;
    if (value === 0) return;
    this.#logs = STAKES.map((stake, index) => (this.#logs[index] ?? 0) + Math.log1p(stake * value));
    const wealth = Math.min(Number.MAX_VALUE, mean(this.#logs.map(Math.exp)));
    if (wealth > this.peak) [this.peak, this.peakAt] = [wealth, this.#seen];
  }
}

/** The wealth at which one of all ordered pairs of providers is called: the error rate is split evenly over them. */
export function decisiveWealth(providers: number): number {
  return (providers * (providers - 1)) / ALPHA;
}

/** The highest mean that betting on these values rules out, with error α/2. */
function lowerBound(values: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  const tallies = [...counts];
  const logWealth = (stake: number, supposed: number): number =>
    tallies.reduce(
      (total, [value, times]) => total + times * Math.log1p((stake * (value - supposed)) / (1 + supposed)),
      0,
    );
  let [out, possible] = [-1, 1];
  for (let step = 0; step < 40; step++) {
    const middle = (out + possible) / 2;
    if (mean(STAKES.map((stake) => Math.exp(logWealth(stake, middle)))) >= 2 / ALPHA) out = middle;
    else possible = middle;
  }
  return out;
}

const negated = (values: readonly number[]): number[] => values.map((value) => -value);

/** A 95% interval for the mean of values from 0 to 1 that holds whenever the sampling stopped. */
export function anytimeShare(values: readonly number[]): Interval {
  const centred = values.map((value) => 2 * value - 1);
  return { value: mean(values), low: (1 + lowerBound(centred)) / 2, high: (1 - lowerBound(negated(centred))) / 2 };
}

/** Tests paired differences, in the order in which they were drawn. `wealth` is that of the richer side. */
export function anytimeTest(differences: readonly number[]): {
  wealth: number;
  favoursA: boolean;
  difference: Interval;
} {
  const value = mean(differences);
  const side = (values: readonly number[]): { peak: number; bound: number } => {
    const gambler = new Gambler();
    for (const one of values) gambler.observe(one);
    // The bounds of all moments hold together, so the better of two may be used.
    return { peak: gambler.peak, bound: Math.max(lowerBound(values), lowerBound(values.slice(0, gambler.peakAt))) };
  };
  const [a, b] = [side(differences), side(negated(differences))];
  const difference = { value, low: Math.min(value, a.bound), high: Math.max(value, -b.bound) };
  return { wealth: Math.max(a.peak, b.peak), favoursA: a.peak >= b.peak, difference };
}
