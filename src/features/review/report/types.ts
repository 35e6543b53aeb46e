import type { Pair } from '../../../report/types.js';
import type { Exhibit } from '../kind.js';
import type { Agreement } from './agreement.js';

export interface Comparison extends Agreement {
  providers: (Agreement & { name: string })[];
}

/** A random item on which the judge and people differ. Its texts are shortened. */
export interface Disagreement extends Exhibit {
  query_id: string;
  providers: string[];
  judge: string;
  people: string;
}

/** What people have made of one kind of item. */
export interface KindReport {
  kind: string;
  plural: string;
  items: number;
  /** Items on which a person's label stands in place of the machine's. */
  labelled: number;
  /** Those of them that were drawn at random. Only they feed the figures. */
  sampled: number;
  graders: string[];
  /** Items that wait for a person: those that no machine could grade, and a panel's splits. */
  queued: number;
  /** Items on which graders differ, not yet settled. */
  unsettled: number;
  /** Random labels that the spot check still lacks. Null if no machine gave a label. */
  spot_check_needs: number | null;
  /** People (rows) against the judge (columns). */
  judge: Comparison | null;
  /** The first hundred. */
  disagreements: Disagreement[];
  between_graders: (Comparison & { a: string; b: string })[];
}

export type CorrectedPair = Pick<Pair, 'a' | 'b' | 'difference' | 'winner'>;

/** Accuracy corrected for the judge's errors. The figure itself is each provider's `accuracy_corrected`. */
export interface Correction {
  /** How many more of the random order must be graded for every provider to have a figure. */
  labels_needed: number;
  providers: { name: string; labels: number; labels_needed: number }[];
  pairs: CorrectedPair[];
  /** For each pick. `survives` is null while a figure is missing. */
  verdicts: { band: string; pick: string; survives: boolean | null; reason: string }[];
}

export interface ReviewFields {
  people: { kinds: KindReport[]; correction: Correction | null };
}
