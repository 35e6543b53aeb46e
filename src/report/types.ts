import type { Decision } from '../config/decision.js';
import type { FrozenSettings } from '../config/design.js';
import type { JsonObject } from '../core/json.js';
import type { ProtocolName, RunDesign, Warning } from '../core/run.js';
import type { TrialState } from '../core/trial.js';
import type { Verdict } from './decision/types.js';

/** A figure with its 95% interval and the number of queries behind it. Null is unknown or undefined, never 0. */
export interface Metric {
  value: number | null;
  low: number | null;
  high: number | null;
  n: number;
}

export interface ProviderFigures {
  name: string;
  band: string;
  trials: Record<TrialState, number>;
  metrics: Record<string, Metric>;
}

export interface ProviderReport extends ProviderFigures {
  use: string;
  mode: string | null;
  endpoint: string;
  /** Its entry in the settings, with variables by name. */
  configuration: JsonObject;
  /** `url` is a page on which to check it. */
  price: { usd_per_1k: number; source: string; date: string | null; url: string | null } | null;
  caveats: string[];
  /** Shown for reference, and never the pick. */
  baseline: boolean;
  /** Replies that told us to slow down. */
  throttled: number;
  /** Trials that were asked again with `--retry-errors`. */
  retried: number;
  /** Calls that timed out or failed, and were attempted again. */
  retried_calls: number;
  /** Failed calls by kind, also those of ungraded trials, each with one example. */
  failures: { kind: string; trials: number; example: string }[];
}

/** Two providers on the queries where neither is left out. The difference is a − b. */
export interface Pair {
  a: string;
  b: string;
  n: number;
  a_only: number;
  b_only: number;
  test: 'mcnemar' | 'permutation' | 'betting';
  p: number;
  p_adjusted: number;
  difference: { value: number; low: number; high: number };
  /** Null: tied. */
  winner: string | null;
  /** For a tie: about how many more queries would settle a gap of the size seen. Null if none was seen. */
  more_queries: number | null;
}

/** A provider that early stopping ended. */
export interface Stopped {
  provider: string;
  /** The leader that it was surely behind; null if it ended because nothing was left to decide. */
  behind: string | null;
  /** How many queries it took to decide. */
  after_queries: number;
  trials_skipped: number;
  /** The skipped trials at the mean cost of those that were made. */
  saved_usd: number | null;
}

/** The queries that were asked, as the intervals and tests count them. */
export interface Sample {
  queries: number;
  /** Related queries and near-duplicates form one cluster. */
  clusters: number;
  /** Figures are weighted by the rows' `weight`. */
  weighted: boolean;
  /** How many independent queries of equal weight they are taken for. */
  effective_size: number;
}

export interface Slice {
  field: string;
  value: string;
  queries: number;
  providers: ProviderFigures[];
}

export interface Method extends Omit<FrozenSettings, 'protocol' | 'stop_when_decided'> {
  query_set: {
    source: string;
    version: string;
    first_seen: string;
    rows: number;
    asked: number;
    left_out: RunDesign['leftOut'];
  };
  region: string | null;
  /** Judges, models, prompts, guidelines and weights. */
  settings: JsonObject;
  versions: { searchproof: string; node: string };
}

/** What every report has. */
export interface CoreReport {
  format_version: 1;
  run: {
    id: string;
    series: string;
    protocol: ProtocolName;
    headline: string;
    complete: boolean;
    created_at: string;
    /** Which scoring of the run this is, from 1. */
    scoring: number;
    scored_at: string;
  };
  sample: Sample;
  providers: ProviderReport[];
  pairs: Pair[];
  /** The pairs on the `hard` slice alone, which decide first. */
  hard_pairs: Pair[];
  slices: Slice[];
  /** Unanswerable queries, scored apart. Null if there are none. */
  unanswerable: { queries: number; providers: ProviderFigures[] } | null;
  /** The reader's settings that the verdicts follow. */
  decision: Decision;
  verdicts: Verdict[];
  /** What judging cost. It is charged to no provider. */
  judging_cost_usd: number | null;
  /** The most that was paid for calls whose replies were never stored. It is absent if there were none. */
  unstored_cost_usd?: number;
  /** Null unless the run stops when it is decided. */
  early_stopping: Stopped[] | null;
  /** Latency from each region. Empty for a run from one place. */
  regions: { region: string; providers: ProviderFigures[] }[];
  method: Method;
  warnings: Warning[];
}

/** The JSON report. Each feature adds its own fields. */
export interface Report extends CoreReport {}
