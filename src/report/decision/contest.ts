import type { Unit } from '../../stats/clusters.js';
import type { Column } from '../../stats/gap.js';

export const FEWEST_QUERIES = 30;

/** A time with its 95% interval. */
interface Timing {
  value: number | null;
  low: number | null;
  high: number | null;
}

export type Flattery = 'ungraded' | 'chance';

/** What the decision knows of one provider. */
export interface Candidate {
  name: string;
  /** Its score on the headline. */
  scores: Column;
  /** Its scores are won from the others, so its loss is their win, and no failure. */
  opposed?: boolean;
  /** What each query counts for. Absent where all count the same, and each by itself. */
  units?: readonly Unit[];
  /** What a task cost, search and model together. Null if a price is unknown. */
  costs: Column | null;
  /** The mean cost of a task whose call did not fail. Failed calls are seldom billed, and must not make it look cheap. */
  price: number | null;
  p50: Timing;
  p95: Timing;
  /** Why it cannot be picked under any settings, to follow its name. */
  unfit?: string;
  /** Where it was not asked every query: after how many that was decided, and how many it was asked. */
  stop?: { after: number; through: number };
  /** Its scores with every ungraded trial counted as wrong, and as right. */
  ungraded?: { wrong: Column; right: Column };
  /** Its scores with its ungraded trials as wrong and chance matches taken out, and which of those may flatter it. */
  wary?: { scores: Column; flatteredBy?: Flattery };
  /** Its scores as people's labels correct them, and what the unlabelled rest adds to the variance of their sum. */
  corrected?: { scores: Column; doubt: number };
}

/** One band's evidence. It holds nothing that depends on the reader's settings. */
export interface Contest {
  candidates: Candidate[];
  /** The clear wins on the hard queries. */
  hardWins: { winner: string; loser: string }[];
  /** The run may stop when it likes what it sees, so bounds must hold at every look. */
  anytime: boolean;
}

export function gradedOf({ scores }: Candidate): number {
  return scores.reduce((n, score) => (Number.isNaN(score) ? n : n + 1), 0);
}

export function askedOf({ scores, stop }: Candidate): number {
  return Math.min(scores.length, stop?.through ?? scores.length);
}

/** After how many queries further ones begin. A run that stopped early has not used all its own. */
export function reachOf({ candidates, anytime }: Contest): number {
  return Math.max(...candidates.map((candidate) => (anytime ? askedOf(candidate) : candidate.scores.length)));
}
