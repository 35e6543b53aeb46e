import type { ExchangeOutcome, Purpose } from '../core/exchange.js';
import type { Judgment } from '../core/judgment.js';
import type { Run } from '../core/run.js';
import type { TrialState } from '../core/trial.js';

/** Free text is only ever stored inside JSON, which escapes the NULs and lone surrogates that Postgres refuses. */
type JsonText = string;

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
    request: JsonText;
    /** The reply without its body, or the fault. */
    result: JsonText;
    body: Buffer | null;
  };
  intents: ScopeColumns & { id: string; run_id: string; step: string; reserved_usd: number; at: number };
  trials: ScopeColumns & {
    scoring_id: string;
    state: TrialState;
    score: number | null;
    facts: JsonText;
    detail: JsonText;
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
  pacers: { name: string; next_at: number };
  schedules: { name: string; content: JsonText };
  run_events: { id: string; run_id: string; scoring_id: string | null; kind: string; data: JsonText; at: number };
}
