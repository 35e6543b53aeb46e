import { byText } from '../../core/collections.js';
import { digest } from '../../core/json.js';
import { keyOf, type TrialKey } from '../../core/trial.js';

/**
 * Seats the trials of one query in a ring, and pairs each with its neighbours. The order is drawn anew for each query,
 * so a provider meets every other equally often, and its mean is what meeting them all on every query would give.
 * A seat depends on no other trial, so an added provider parts only one pair.
 */
export function ringOf<T extends TrialKey>(trials: readonly T[]): [T, T][] {
  const seated = trials
    .map((trial) => ({ trial, seat: digest(keyOf(trial), 16) }))
    .sort((a, b) => byText(a.seat, b.seat))
    .map(({ trial }) => trial);
  const pairs = seated.map((trial, at): [T, T] => [trial, seated[(at + 1) % seated.length] ?? trial]);
  return pairs.slice(0, pairsAmong(trials.length));
}

export const pairsAmong = (providers: number): number => (providers > 2 ? providers : Math.max(0, providers - 1));
