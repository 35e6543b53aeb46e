import type { Failure } from '../../../core/exchange.js';
import type { Hit } from '../../../core/hit.js';
import type { JsonObject } from '../../../core/json.js';
import type { Query } from '../../../core/query.js';
import type { RunProvider } from '../../../engine/providers.js';
import type { Setup } from '../../../engine/session.js';
import type { Estimate } from '../../../engine/stage.js';
import type { Findings, StageTrial } from '../../../engine/trial.js';
import type { Terms } from '../terms.js';

/** What one call of a tool gave. */
export interface ToolResult {
  /** All that was found, best first. */
  hits: Hit[];
  /** The top of those, as the agent may read them. */
  read: Hit[];
  latencyMs: number;
  usd: number | null;
  failure?: Failure;
  /** Results that were malformed and left out. */
  dropped?: number;
  /** Results that `withhold_domains` took out. */
  withheld?: number;
}

export interface ToolCall {
  trial: StageTrial;
  terms: Terms;
  input: string;
  /** Names the call in the ledger. */
  step: string;
  /** It is only read from the store. */
  replay: boolean;
}

/** All that sets one tool apart. It looks the same whichever provider is behind it, to every kind of agent. */
export interface AgentTool {
  name: string;
  description: string;
  /** Its one argument, which is a text. The built-in agent's model may know it by another name. */
  argument: { name: string; forModel?: string; about: string };
  /** All that an agent learns of a failure. The provider's own message could give its name away. */
  failed: string;
  /** Its argument is an address, so the model must see those of the results. */
  needsUrls?: boolean;
  use(call: ToolCall): Promise<ToolResult>;
  /** For the built-in agent's model, with untrusted text fenced. */
  asText(read: Hit[], view: { characters: number; urls: boolean }): string;
  /** For the user's own agent. */
  asValue(read: Hit[]): Hit[] | JsonObject;
  /** What its calls say of the trial, beside how many were made and failed. */
  findings(trial: StageTrial, results: ToolResult[]): Findings;
  /** For the plan: how often a task typically calls it, and the tokens that one call typically and at most adds. */
  workload(terms: Terms): { calls: number; tokens: number; mostTokens: number };
  /** What one call costs. */
  estimate(setup: Setup, provider: RunProvider, query: Query): Estimate[];
}
