import type { Exhibit, ReviewKind } from './kind.js';
import type { HumanLabel, PastMark } from './labels.js';

// What graders get. All of it is plain JSON, and none of it names a provider or holds a machine's grade.

/** `sample`: the random order. `queue`: what waits for a person. `disagreements`: where graders differ. */
export const PILES = ['sample', 'queue', 'disagreements'] as const;
export type Pile = (typeof PILES)[number];

/** Who grades what. */
export interface Sitting {
  grader: string;
  /** A kind's name or plural. By default, the run's first. */
  kind?: string;
  /** By default, `sample`. */
  pile?: Pile;
  /** Pass over what others have graded, to share out the work. */
  ungraded?: boolean;
  /** One item to show in place of the pile's next, even if it has been graded. */
  subject?: string;
}

/** How to grade one kind of item. */
export interface Rubric extends Pick<ReviewKind, 'name' | 'plural' | 'choices' | 'editable'> {
  flags: NonNullable<ReviewKind['flags']>;
  guidelines: string;
}

export interface BlindItem extends Exhibit {
  subject: string;
  /** What the judge checked the item against, beside `fields`. */
  evidence?: Exhibit['fields'];
  /** Of a text that can be corrected: names the one in use, which `fields` holds. */
  version?: string;
  /** That text as it was before any correction, if it has one. */
  original?: string;
  /** The grader's earlier grades on it; for a text that can be corrected, everybody's. */
  history?: PastMark[];
  /** In the pile of disagreements: what each grader said. */
  grades?: (HumanLabel & { grader: string })[];
}

export interface ReviewProgress {
  kind: string;
  /** All of this kind in the run. */
  items: number;
  /** By this grader. */
  graded: number;
  /** How many random labels check a judge. */
  spot_check: number;
  /** How many of the random order this grader has graded. */
  sampled: number;
  /** What each pile still holds for this grader. */
  left: Record<Pile, number>;
  can_undo: boolean;
}

/** A grader's answer. `value` null passes over the item. Flags that are left out take their default. */
export interface Mark {
  subject: string;
  value: string | null;
  flags?: Record<string, string>;
  text?: string;
  /** That of the item as it was shown. */
  version?: string;
}

/** An act that was taken back, with all that its grader had typed. */
export type Undone =
  { kind: string; pile: Pile; mark: Mark } | { page: { queryId: string; url: string; grade: number; text: string } };
