import * as z from 'zod';
import type { Exhibit, ReviewKind } from './kind.js';
import type { HumanLabel, PastMark } from './labels.js';

// What graders get. All of it is plain JSON, and none of it names a provider or holds a machine's grade.

/** `sample`: the random order. `queue`: what waits for a person. `disagreements`: where graders differ. */
export const PILES = ['sample', 'queue', 'disagreements'] as const;
export type Pile = (typeof PILES)[number];

const name = z.string().max(200);

/** Who grades what. */
export const sitting = z.object({
  grader: name,
  /** A kind's name or plural. By default, the run's first. */
  kind: name.optional(),
  /** By default, `sample`. */
  pile: z.enum(PILES).optional(),
  /** Pass over what others have graded, to share out the work. */
  ungraded: z.boolean().optional(),
  /** One item to show in place of the pile's next, even if it has been graded. */
  subject: name.optional(),
});
export type Sitting = z.output<typeof sitting>;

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
export const mark = z.strictObject({
  subject: name,
  value: name.nullable(),
  flags: z.record(name, name).optional(),
  text: z.string().optional(),
  /** That of the item as it was shown. */
  version: name.optional(),
});
export type Mark = z.output<typeof mark>;

/** An act that was taken back, with all that its grader had typed. */
export type Undone =
  { kind: string; pile: Pile; mark: Mark } | { page: { queryId: string; url: string; grade: number; text: string } };
