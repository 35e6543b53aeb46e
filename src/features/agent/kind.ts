import type { Workload } from '../../engine/models/models.js';
import type { RunProvider } from '../../engine/providers.js';
import type { Setup } from '../../engine/session.js';
import type { Description, Estimate } from '../../engine/stage.js';
import type { StageTrial } from '../../engine/trial.js';
import type { AgentRecord } from './facts.js';
import type { Terms } from './terms.js';
import type { HandedTool, Use } from './tools/tools.js';

export interface Task {
  trial: StageTrial;
  terms: Terms;
  tools: HandedTool[];
}

export interface Acted {
  record: AgentRecord;
  /** In the order of the transcript. */
  uses: Use[];
}

/** The tasks that are left for one provider, and the means of those that are done. */
export interface Pace {
  provider: RunProvider;
  tasks: number;
  taskSeconds: number;
  /** The part of that time which went on searches. */
  searchSeconds: number;
}

/** An agent: the built-in loop, the user's module or the user's command. */
export interface AgentKind {
  /** Its own calls are in the ledger too, so running it again costs nothing. */
  replays: boolean;
  act(task: Task): Promise<Acted>;
  /** What of it changes the evidence. @throws InputError if it cannot work. */
  describe(setup: Setup): Promise<Description>;
  /** What it spends on a task whose turns are of this size. */
  estimate(terms: Terms, turns: Workload): Estimate;
  /** How many tasks it can work on beside those that are searching. */
  capacity(setup: Setup): number;
  /** How many tasks it works on for each call that a provider may have in flight. */
  tasksPerSlot: number;
  /** How long these tasks need its model, under that model's limit on calls in flight. */
  modelSeconds?(setup: Setup, paces: Pace[]): number;
}
