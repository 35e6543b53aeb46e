import type { Exhibit, ReviewKind } from './kind.js';
import type { HumanLabel } from './labels.js';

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
}

/** How to grade one kind of item. */
export interface Rubric extends Pick<ReviewKind, 'name' | 'plural' | 'choices' | 'editable'> {
  flags: NonNullable<ReviewKind['flags']>;
  guidelines: string;
}

export interface BlindItem extends Exhibit {
  subject: string;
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
}
