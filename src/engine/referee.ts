import type { Query } from '../core/query.js';

/** Decides, along the shuffled order, which providers need not be asked any more. It adds them to the scoring's stops. */
export interface Referee {
  /** Takes the next query, once it has ended. Those before position `through` may be under way. */
  observe(query: Query, through: number): Promise<void>;
  /** Whether no later query may start until this one has been observed. */
  endsRound?(query: Query): boolean;
}
