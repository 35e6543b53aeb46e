import type { Decision } from '../../config/decision.js';
import { count, duration } from '../../core/words.js';
import { type Candidate, type Contest, FEWEST_QUERIES, gradedOf } from './contest.js';

export interface LeftOut {
  provider: string;
  /** Only `wait` depends on the settings. */
  cause: 'unfit' | 'few' | 'wait' | 'hard';
  /** The rest of a sentence that starts with the provider's name. */
  why: string;
}

export interface Lineup {
  rivals: Candidate[];
  leftOut: LeftOut[];
  /** Those that are out for want of graded queries, which is no fault of theirs. */
  sparse: Candidate[];
}

function unfitness({ unfit, scores, opposed }: Candidate): string | undefined {
  const hopeless = !opposed && scores.includes(0) && !scores.some((score) => score > 0);
  return unfit ?? (hopeless ? 'succeeded on no query' : undefined);
}

function fewness(candidate: Candidate): string | undefined {
  const graded = gradedOf(candidate);
  if (graded >= FEWEST_QUERIES) return undefined;
  return `has ${count(graded, 'graded query', 'graded queries')}, and a pick needs ${FEWEST_QUERIES}`;
}

function slowness({ p95: { value } }: Candidate, { max_p95_ms: most }: Decision): string | undefined {
  if (most === undefined || (value !== null && value <= most)) return undefined;
  return value === null
    ? 'has no measured wait to hold against max_p95_ms'
    : `has a p95 wait of ${duration(value)}, over the limit of ${duration(most)}`;
}

/** Parts those that may be picked from those that may not. Only a provider that is still in can put another out. */
export function rivalsOf({ candidates, hardWins }: Contest, decision: Decision): Lineup {
  const leftOut: LeftOut[] = [];
  const without = (
    field: Candidate[],
    cause: LeftOut['cause'],
    fault: (it: Candidate) => string | undefined,
  ): Candidate[] =>
    field.filter((candidate) => {
      const why = fault(candidate);
      if (why) leftOut.push({ provider: candidate.name, cause, why });
      return !why;
    });
  const fit = without(candidates, 'unfit', unfitness);
  const able = without(without(fit, 'few', fewness), 'wait', (it) => slowness(it, decision));
  // A win by chance matches puts nobody out.
  const sound = able.filter(({ wary }) => wary?.flatteredBy !== 'chance');
  const beaten = ({ name }: Candidate): string | undefined => {
    const win = hardWins.find(({ winner, loser }) => loser === name && sound.some((it) => it.name === winner));
    return win && `is clearly beaten by ${win.winner} on the hard queries`;
  };
  // Pairs rest on different queries, so in principle they can beat each other in a ring.
  return { rivals: able.every(beaten) ? able : without(able, 'hard', beaten), leftOut, sparse: fit.filter(fewness) };
}

/** Those that failed or finished too little. No frontier or policy may use them, whatever the settings. */
export function unusableIn(verdicts: readonly { left_out: LeftOut[] }[]): string[] {
  return verdicts.flatMap(({ left_out }) =>
    left_out.flatMap(({ provider, cause }) => (cause === 'unfit' || cause === 'few' ? provider : [])),
  );
}
