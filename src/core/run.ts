import type { JsonObject } from './json.js';
import type { Query } from './query.js';
import type { TrialKey } from './trial.js';

export const PROTOCOL_NAMES = ['retrieval', 'lookup', 'agent', 'cards', 'research'] as const;
export type ProtocolName = (typeof PROTOCOL_NAMES)[number];

export interface Warning {
  code: string;
  message: string;
}

/** How the evidence is collected. Frozen when the run starts, but that queries can be added. */
export interface RunDesign {
  protocol: ProtocolName;
  results: number;
  repeats: number;
  reportRepeats: 'mean' | 'first' | 'best';
  timeoutSeconds: number;
  retries: number;
  seed: number;
  stopWhenDecided: boolean;
  /** Where the run was made, in the user's words. */
  region: string | null;
  /** The regions that each make every trial. A run from one place has the single region ''. */
  regions: string[];
  /** The queries that are asked, in their shuffled order. */
  queryIds: string[];
  /** Rows of the set that are not asked, by reason. */
  leftOut: { tuning: number; expired: number; filtered: number; sampled: number };
  /** The conditions of `--where`, which also hold for queries that are added. */
  where?: string[];
  /** Each time that queries were added: when, in ISO 8601, and how many there were before. */
  extensions?: { at: string; after: number }[];
  /** The version of the set that the last run of the same queries and providers began with. */
  earlierSetVersion?: string;
  /** Which column of the query file held each field, where the settings did not say. */
  map?: Record<string, string>;
  /** What the stages add, such as an agent's model and prompt. */
  stages: JsonObject;
}

/** One collection of evidence. */
export interface Run {
  id: string;
  /** A `tool` run only holds the evidence of a command that compares nothing, and is not listed. */
  kind: 'comparison' | 'tool';
  /** A hash of all that changes the evidence. */
  identity: string;
  /** ISO 8601. */
  createdAt: string;
  design: RunDesign;
}

/** A list price, with where it was read. */
export interface Price {
  /** For 1,000 calls. */
  usdPer1k: number;
  source: string;
  /** YYYY-MM-DD or YYYY-MM. */
  date?: string;
}

/** One row of the report, as stored. It holds variables' names, never their values. */
export interface ProviderRecord {
  name: string;
  use: string;
  mode: string | null;
  band: string;
  endpoint: string;
  price: Price | null;
  /** Its own way to read a page. Without one, an agent's fetches go through our page reader. */
  fetcher?: { endpoint: string; price: Price | null };
  /** A hash of what changes its requests. */
  identity: string;
  /** Its entry in searchproof.yaml. */
  configuration: JsonObject;
  /** What a reader of the report must know about this row. */
  caveats: string[];
  /** Shown for reference, and never the pick. */
  baseline?: boolean;
}

/** A provider that early stopping has ended, or that was not asked the queries which were added to its run. */
export interface EarlyStop {
  provider: string;
  /** The leader that it is surely behind; null if it ended for another reason. */
  behind: string | null;
  /** How many queries it took to decide. */
  after: number;
  /** How many queries it is asked, counting those that were then under way. */
  through: number;
}

/** What it takes, beside the method, to work a scoring out again with no file and no key. */
export interface Recipe {
  /** As in searchproof.yaml. */
  settings: JsonObject;
  /** The agent's prompts. */
  texts: Record<string, string>;
}

export const RETIREMENTS = ['deleted', 'reworded', 'tuning', 'expired'] as const;
export type Retirement = (typeof RETIREMENTS)[number];

/** One way of reading a run. Reports use the last finished one. */
export interface Scoring {
  id: string;
  runId: string;
  /** From 1. */
  number: number;
  series: string;
  setVersion: string;
  createdAt: string;
  /** No trial is pending. */
  complete: boolean;
  headline: string;
  providers: ProviderRecord[];
  stops: EarlyStop[];
  /** The queries that were asked and have since left the set, by id, with the reason. They count nowhere. */
  retired?: Record<string, Retirement>;
  /** Every setting that can change a score, by name: judges, models, prompts, guidelines, weights. */
  method: JsonObject;
  /** The full text of the prompts and guidelines that `method` names. */
  texts: Record<string, string>;
  recipe?: Recipe;
  versions: { searchproof: string; node: string };
  /** How many corrected rules were known when it began. */
  corrections?: number;
}

/** Something that happened in a run and that its report must disclose. */
export interface RunEvent {
  runId: string;
  /** Null when it holds for every scoring. */
  scoringId: string | null;
  kind: string;
  data: JsonObject;
  at: number;
}

/** Every trial that a run makes for one query. */
export function trialKeys(
  design: RunDesign,
  providers: readonly { name: string }[],
  query: Pick<Query, 'id'>,
): TrialKey[] {
  const keys: TrialKey[] = [];
  for (const { name } of providers) {
    for (const region of design.regions) {
      for (let repeat = 0; repeat < design.repeats; repeat++)
        keys.push({ queryId: query.id, provider: name, repeat, region });
    }
  }
  return keys;
}

/** Whether early stopping spares a provider the query at this position of the shuffled order. */
export function isSkipped({ stops }: Scoring, provider: string, position: number): boolean {
  return stops.some((stop) => stop.provider === provider && position >= stop.through);
}

/** The ids of the queries that a scoring covers, in their shuffled order: those asked by then, and not retired. */
export function scoredIds(
  { queryIds, extensions }: RunDesign,
  { createdAt, retired = {} }: Pick<Scoring, 'createdAt' | 'retired'>,
): string[] {
  return queryIds
    .slice(0, extensions?.find(({ at }) => at > createdAt)?.after)
    .filter((id) => !Object.hasOwn(retired, id));
}
