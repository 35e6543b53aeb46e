import type { Warning } from '../../../core/run.js';
import type { ScoreChange } from '../changes.js';
import type { Difference } from '../differences.js';
import type { Basis, Change } from './figures.js';

export interface DiffSide {
  id: string;
  /** Which scoring of the run, from 1. */
  scoring: number;
  created_at: string;
  series: string;
  headline: string;
  complete: boolean;
  imported: boolean;
}

export interface ProviderDiff {
  name: string;
  /** Its name in the base run. */
  base_name: string;
  /** The keys of its entry in the settings that differ. */
  reconfigured: string[];
  /** Null where no score can be compared. */
  score: ScoreChange | null;
  /** Errors, latency and cost, then the other measures that can be compared. They are not tested. */
  metrics: Record<string, Change>;
  /** How many queries those rest on. */
  queries: Record<Basis, Change>;
}

/** How two runs differ. */
export interface RunDiff {
  format_version: 1;
  base: DiffSide;
  next: DiffSide;
  same_series: boolean;
  /** What each `score` measures: the headline where that is comparable. Null if nothing is. */
  metric: string | null;
  differences: Difference[];
  /** Only the `shared` ones are compared. `changed` ones kept their id, but not their text or criteria. */
  queries: { shared: number; changed: number; added: number; removed: number; cards_rebuilt: number };
  providers: ProviderDiff[];
  providers_added: string[];
  providers_removed: string[];
  /** The significant drops of a score, and outages. */
  regressions: { provider: string; message: string }[];
  /** What a reader must know about this comparison. The code `not_compared` says that a drop could not have been seen. */
  notes: Warning[];
}
