import { oncePer } from '../core/collections.js';
import { isSkipped, type ProviderRecord } from '../core/run.js';
import type { TrialKey } from '../core/trial.js';
import { count, points } from '../core/words.js';
import type { RunData } from './data.js';
import type { Verdict } from './decision/types.js';
import type { Pair } from './types.js';

/** The part of a tuning run that follows its race. */
export interface Finals {
  winner: string;
  /** The setups that were asked the queries which the race never saw. */
  providers: ProviderRecord[];
  /** Where those queries begin in the run's order. */
  from: number;
  /** A finalist got there by its luck too, so its figures leave the race out. */
  counts(trial: TrialKey): boolean;
}

/** Undefined unless a race has ended with a winner. */
export const finalsOf = oncePer(
  ({ run: { design }, scoring }: Pick<RunData, 'run' | 'scoring'>): Finals | undefined => {
    const [from, winner] = [design.tuning?.raced, scoring.race?.winner];
    if (from === undefined || !winner) return undefined;
    const providers = scoring.providers.filter(({ name }) => !isSkipped(scoring, name, from));
    const [names, raced] = [new Set(providers.map(({ name }) => name)), new Set(design.queryIds.slice(0, from))];
    const counts = ({ provider, queryId }: TrialKey): boolean => !names.has(provider) || !raced.has(queryId);
    return { winner, providers, from, counts };
  },
);

/** The rows that the tests and the verdict compare. */
export function comparedIn(data: RunData): ProviderRecord[] {
  const finalists = finalsOf(data)?.providers;
  return finalists ? data.providers.filter(({ name }) => finalists.some((it) => it.name === name)) : data.providers;
}

/** The verdict among the finalists, with what became of the race's winner. */
export function withWinner(verdict: Verdict, winner: string, queries: number, pairs: Pair[]): Verdict {
  const { pick } = verdict;
  const fresh = `${count(queries, 'query', 'queries')} that the race never saw`;
  const own = pairs.filter(({ a, b }) => a === winner || b === winner);
  const lost =
    own.find((pair) => pair.winner !== null && pair.winner !== winner && pair.winner === pick) ??
    own.find((pair) => pair.winner !== null && pair.winner !== winner);
  const outcome = lost
    ? `, but ${lost.winner} beats it by ${points(Math.abs(lost.difference.value))} points on the ${fresh}.`
    : pick === winner
      ? `, and is the pick again on the ${fresh}.`
      : pick === null
        ? `. The verdict rests on the ${fresh}.`
        : `, but ${pick} beats it to the pick on the ${fresh}, with no clear gap in its favour.`;
  return {
    ...verdict,
    reason: `${winner} won the race${outcome} ${verdict.reason} Setups that left the race are no part of this verdict.`,
  };
}
