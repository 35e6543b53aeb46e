import type { TrialState } from '../core/trial.js';

/** Which trials to look at. Every part that is given must hold. It is also the query string of the explorer's URL. */
export interface TrialFilter {
  provider?: string;
  state?: TrialState;
  region?: string;
  /** The trials that a tally counts: its name and, after a colon, its key. */
  count?: string;
  /** The trials that this metric rests on. */
  metric?: string;
  /** Of these queries, only the repeats that the scores count. */
  among?: 'answerable' | 'unanswerable';
  /** `right` is a full score, `wrong` is none, and `missed` is less than full. */
  outcome?: 'right' | 'partly' | 'wrong' | 'missed';
  /** The cause of a miss, whose fault it is, or the kind of a failure. */
  cause?: string;
  /** With `value`: a field of the query. */
  field?: string;
  value?: string;
  /** Queries on which this provider scored above `worse`, or above any other. */
  better?: string;
  /** Queries on which this provider scored below `better`, or below any other. */
  worse?: string;
  /** With `better` and `worse`: the other way round too. */
  either?: boolean;
  /** Words of the query, its id or its answers. */
  search?: string;
  sort?: 'slowest' | 'split';
}
