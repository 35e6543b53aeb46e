import { type TrialSummary, withOutcome } from '../../core/trial.js';
import { mean } from '../../stats/describe.js';
import type { Duel, Winner } from './facts.js';

export const PREFERENCE = 'preference';
export const POINTS = { win: 1, tie: 0.5, loss: 0 } as const;

export function resultFor(side: 'A' | 'B', winner: Winner | null): Duel['result'] {
  if (winner === null) return null;
  return winner === 'TIE' ? 'tie' : winner === side ? 'win' : 'loss';
}

/** The share of its comparisons that a trial won. One that the judge could not read leaves it unknown, since it may be a loss. */
export function shareWon({ facts: { duels, failure } }: TrialSummary): number | undefined {
  if (failure) return 0;
  const points = duels?.flatMap(({ result }) => (result ? POINTS[result] : [])) ?? [];
  return points.length > 0 && points.length === duels?.length ? mean(points) : undefined;
}

/** The trial with that share as its score, or as a measure beside its score. `ungraded` is why it may have none. */
export function withPreference<T extends TrialSummary>(
  trial: T,
  isHeadline: boolean,
  { ungraded, found }: { ungraded: string; found: boolean },
): T {
  const score = shareWon(trial);
  if (isHeadline) return withOutcome(trial, score === undefined ? { ungraded } : { score }, found);
  const { [PREFERENCE]: _, ...others } = trial.facts.measures;
  const measures = score === undefined ? others : { ...others, [PREFERENCE]: score };
  return { ...trial, facts: { ...trial.facts, measures } };
}
