import type { BreakEven } from './break-even.js';
import type { LeftOut } from './rivals.js';

/** What to buy to settle a verdict. */
export interface Next {
  /** How many more. */
  queries: number;
  /** The pick, and the rivals that still matter. */
  providers: string[];
  /** With judging. Null if a price is unknown. */
  usd: number | null;
  /** How many of those queries the set does not have yet. */
  rows_to_add: number;
  command: string;
}

/** What going from the `current` provider to the pick changes. */
export interface Change {
  current: string;
  action: 'stay' | 'switch';
  /** In the headline, as a share. Null if the two share no graded query. */
  difference: { value: number; low: number; high: number } | null;
  /** Search and model. Null if a price is unknown. */
  usd_per_task: number | null;
  monthly_usd: number | null;
  /** How many queries would get better, and those that would get worse. */
  better: number;
  worse: { id: string; query: string }[];
}

export interface Verdict {
  band: string;
  pick: string | null;
  /** The other rivals that the pairs' tests cannot separate from the pick. */
  tied: string[];
  reason: string;
  status: 'settled' | 'open';
  /** How far the pick may be behind, as a share. With `wrong_answer_usd`, costs count as shares of that value. */
  at_risk: number | null;
  /** The one that most keeps the verdict open. */
  rival: string | null;
  /** Null if it is settled, or more queries would not settle it or are not worth their cost. */
  next: Next | null;
  /** The pick follows the scores that people's labels correct. */
  corrected: boolean;
  left_out: LeftOut[];
  /** Without `wrong_answer_usd`: the values of it at which the pick would change. */
  break_even: BreakEven[];
  /** Null unless `current` is of this band. */
  change: Change | null;
}

/** What a verdict needs to know of its run, beside the contest. */
export interface Setting {
  runId: string;
  headline: string;
  /** The queries that were asked, in their order. */
  queries: { id: string; query: string }[];
  /** How many rows of the set a larger `--limit` would add. */
  unasked: number;
  /** In a run of `tune` that has a winner: its name, and how many queries the race had before `queries`. */
  race?: { winner: string; queries: number };
  /** By provider: what one more query costs, with its repeats and its judging. */
  usdPerQuery: Map<string, number | null>;
}
