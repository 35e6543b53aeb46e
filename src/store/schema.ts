import type { ExchangeOutcome, Purpose } from '../core/exchange.js';
import type { Judgment } from '../core/judgment.js';
import type { Run } from '../core/run.js';
import type { TrialState } from '../core/trial.js';

/** Free text is only ever stored inside JSON, which escapes the NULs and lone surrogates that Postgres refuses. */
type JsonText = string;

/** JSON, or `#` and the id of the text that holds it. */
type PackedJson = string;

export interface ScopeColumns {
  query_id: string;
  provider: string;
  repeat: number;
  region: string;
}

export interface Tables {
  query_sets: { version: string; source: JsonText; first_seen: string };
  queries: { set_version: string; id: string; content: JsonText };
  runs: { id: string; kind: Run['kind']; identity: string; created_at: string; design: JsonText };
  scorings: {
    id: string;
    run_id: string;
    number: number;
    series: string;
    set_version: string;
    created_at: string;
    complete: number;
    content: JsonText;
  };
  exchanges: ScopeColumns & {
    id: string;
    run_id: string;
    purpose: Purpose;
    step: string;
    number: number;
    round: number;
    outcome: ExchangeOutcome;
    started_at: number;
    latency_ms: number;
    cost_usd: number | null;
    charged_usd: number;
    request: PackedJson;
    /** The fault, or the reply. Its `body` is the id of a text, or absent if the body is in this row. */
    result: JsonText;
    body: Buffer | null;
  };
  intents: ScopeColumns & { id: string; run_id: string; step: string; reserved_usd: number; at: number };
  trials: ScopeColumns & {
    scoring_id: string;
    state: TrialState;
    score: number | null;
    facts: JsonText;
    /** Its `hits` may be `#` and the id of a text, too. */
    detail: PackedJson;
  };
  judgments: {
    id: string;
    kind: string;
    subject: string;
    judge: string;
    source: Judgment['source'];
    run_id: string;
    query_id: string;
    label: JsonText;
    /** The one run that sees it, if it came from a bundle; else empty. */
    only_for: string;
    at: number;
  };
  texts: {
    id: string;
    run_id: string;
    /** Hashes of the scope, and of the whole text. */
    scope: string;
    content: string;
    /** A `result` is a reply or a trial's detail. */
    kind: 'request' | 'result';
    at: number;
    /** How many bytes it did not borrow. */
    size: number;
    bytes: Buffer;
  };
  /** The runs of format 1 whose long texts are still in their rows. */
  unpacked_runs: { run_id: string };
  /** On Postgres alone: the sum of each run's `charged_usd`, which a trigger keeps. */
  charges: { run_id: string; usd: number };
  pacers: { name: string; next_at: number };
  schedules: { name: string; content: JsonText };
  run_events: { id: string; run_id: string; scoring_id: string | null; kind: string; data: JsonText; at: number };
}
