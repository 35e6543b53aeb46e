import type { Problem } from '../core/errors.js';

/** What `verify` found. */
export interface Findings {
  /** What was altered, each with its place. */
  faults: Problem[];
  /** Where a rule that was corrected since gives another result: what holds now, and each change with both values. */
  corrected: { now: string; changes: string[] }[];
  /** What was checked or worked out again. */
  recomputed: string[];
  /** What had to be taken on trust. */
  unverified: string[];
}
