import type { Problem } from '../core/errors.js';

/** What `verify` found. */
export interface Findings {
  /** What was altered, each with its place. */
  faults: Problem[];
  /** What was checked or worked out again. */
  recomputed: string[];
  /** What had to be taken on trust. */
  unverified: string[];
}
