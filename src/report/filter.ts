import * as z from 'zod';
import { TRIAL_STATES } from '../core/trial.js';

const text = z.string().max(1000).optional();

/** Which trials to look at. Every part that is given must hold. It is also the query string of the explorer's URL. */
export const trialFilter = z.object({
  provider: text,
  state: z.enum(TRIAL_STATES).optional(),
  region: text,
  /** The trials that a tally counts: its name and, after a colon, its key. */
  count: text,
  /** The trials that this metric rests on. */
  metric: text,
  /** Of these queries, only the repeats that the scores count. */
  among: z.enum(['answerable', 'unanswerable']).optional(),
  /** `right` is a full score, `wrong` is none, and `missed` is less than full. */
  outcome: z.enum(['right', 'partly', 'wrong', 'missed']).optional(),
  /** The cause of a miss, whose fault it is, or the kind of a failure. */
  cause: text,
  /** With `value`: a field of the query. */
  field: text,
  value: text,
  /** Queries on which this provider scored above `worse`, or above any other. */
  better: text,
  /** Queries on which this provider scored below `better`, or below any other. */
  worse: text,
  /** With `better` and `worse`: the other way round too. */
  either: z.stringbool().optional(),
  /** Words of the query, its id or its answers. */
  search: text,
  sort: z.enum(['slowest', 'split']).optional(),
});
export type TrialFilter = z.output<typeof trialFilter>;
