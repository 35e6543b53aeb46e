// What a store and a bundle hold. A bundle's rows are checked against these shapes, and the types follow from them.
import * as z from 'zod';
import { LIMITS } from './limits.js';

/** It goes into a column of its own, where Postgres refuses a NUL or a lone surrogate. */
export const key = z.string().regex(/^[^\0\p{Cs}]{0,2000}$/u, 'expected a short, plain text');
export const id = z.string().regex(/^\w[\w-]{0,63}$/, 'expected an id of letters, digits and hyphens');
export const whole = (least: number, most = 2 ** 31 - 1) => z.int().min(least).max(most);
/** Milliseconds since 1970. */
export const moment = z.number().min(0).max(8e15);
const object = z.record(z.string(), z.unknown());
const prompts = z.record(id, z.string());
const list = z.array(z.string());

/** A set stored by 0.1.0 may hold any value in such a field. */
const unchecked = <T>(): z.ZodOptional<z.ZodCustom<T, T>> => z.custom<T>().optional();

/** A question, with what a correct outcome looks like. Unknown fields are kept, and any field can slice the report. */
export const query = z.looseObject({
  id: key.min(1),
  query: z.string().max(LIMITS.queryBytes),
  type: z.string().optional(),
  notes: z.string().optional(),
  /** Literal gold answers; any one suffices. */
  answers: list.optional(),
  /** The items that a complete answer lists. An item may be a list of its spellings. */
  answer_set: unchecked<(string | string[])[]>(),
  /** One line saying what a correct outcome is. */
  correct_looks_like: z.string().optional(),
  /** Aspects that must all be covered: descriptions, not strings to match. */
  answer_must_contain: list.optional(),
  /** Domains or URL prefixes, checked by rule; or prose, left to a model or a person. */
  acceptable_sources: z.union([list, z.string()]).optional(),
  /** Where the set's authors found the answer. Kept for reference; no judge requires them. */
  reference_urls: list.optional(),
  /** For the `cards` protocol: the card as text, or as an object of its sections. */
  scoring_card: z.union([z.string(), object]).optional(),
  recency_aware: z.boolean().optional(),
  /** Judged afresh on every run. */
  time_sensitive: z.boolean().optional(),
  /** YYYY-MM-DD. The row retires after this date. */
  expires: z.string().optional(),
  /** Scored apart from the headline: the right outcome is to decline. */
  unanswerable: z.boolean().optional(),
  /** In the slice that decides first. */
  hard: z.boolean().optional(),
  /** Used to build the agent, so left out. */
  tuning: z.boolean().optional(),
  /** How much traffic the row stands for: above 0, and 1 where absent. */
  weight: unchecked<number>(),
  /** Rows with the same value are not independent. */
  cluster: unchecked<string>(),
  /** For news indexes that look up events: the company, and the kind of event. */
  company_domain: unchecked<string>(),
  pattern: unchecked<string>(),
});

export const protocolName = z.enum(['retrieval', 'lookup', 'agent', 'cards', 'research']);

/** How the evidence is collected. Frozen when the run starts, but that queries can be added. */
const design = z.object({
  protocol: protocolName,
  results: whole(1, 1000),
  repeats: whole(1, 100),
  reportRepeats: z.enum(['mean', 'first', 'best']),
  timeoutSeconds: z.number().positive().max(86_400),
  retries: whole(0, 20),
  seed: whole(0, 2 ** 31),
  stopWhenDecided: z.boolean(),
  /** Only in a run of `tune`. */
  tuning: z
    .object({
      /** The race has the first so many queries. The others confirm its winner. */
      raced: whole(1),
      /** For each setup that reads another's search replies, that one's name. */
      shares: z.record(key, key),
    })
    .optional(),
  /** Where the run was made, in the user's words. */
  region: key.nullable(),
  /** The regions that each make every trial. A run from one place has the single region ''. */
  regions: z.array(key).min(1),
  /** The queries that are asked, in their shuffled order. */
  queryIds: z.array(key).max(LIMITS.rows),
  /** Rows of the set that are not asked, by reason. */
  leftOut: z.object({ tuning: whole(0), expired: whole(0), filtered: whole(0), sampled: whole(0) }),
  /** The conditions of `--where`, which also hold for queries that are added. */
  where: list.optional(),
  /** Each time that queries were added: when, and how many there were before. */
  extensions: z.array(z.object({ at: z.iso.datetime(), after: whole(1) })).optional(),
  /** The version of the set that the last run of the same queries and providers began with. */
  earlierSetVersion: id.optional(),
  /** Which column of the query file held each field, where the settings did not say. */
  map: z.record(z.string(), z.string()).optional(),
  /** What the stages add, such as an agent's model and prompt. */
  stages: object,
});

export const run = z.object({
  id,
  /** A `tool` run only holds the evidence of a command that compares nothing, and is not listed. */
  kind: z.enum(['comparison', 'tool']),
  /** A hash of all that changes the evidence. */
  identity: id,
  createdAt: z.iso.datetime(),
  design,
});

/** A list price for 1,000 calls, with where it was read and when: YYYY-MM-DD or YYYY-MM. */
const price = z.object({ usdPer1k: z.number().min(0), source: z.string(), date: z.string().optional() }).nullable();

/** One row of the report. It holds variables' names, never their values. */
const provider = z.object({
  name: key.min(1),
  use: key,
  mode: key.nullable(),
  band: key,
  endpoint: z.string(),
  price,
  /** Its own way to read a page. Without one, an agent's fetches go through our page reader. */
  fetcher: z.object({ endpoint: z.string(), price }).optional(),
  /** A hash of what changes its requests. */
  identity: id,
  /** Its entry in searchproof.yaml. */
  configuration: object,
  /** What a reader of the report must know about this row. */
  caveats: list,
  /** Shown for reference, and never the pick. */
  baseline: z.boolean().optional(),
});

/** A provider that early stopping has ended, or that was not asked the queries which were added to its run. */
const stop = z.object({
  provider: key,
  /** The leader that it is surely behind; null if it ended for another reason. */
  behind: key.nullable(),
  /** How many queries it took to decide. */
  after: whole(0),
  /** How many queries it is asked, counting those that were then under way. */
  through: whole(0),
  /** From this place on it is asked again: a finalist of `tune` sits out only the rest of the race. */
  until: whole(1).optional(),
});

export const scoring = z.object({
  id,
  runId: id,
  number: whole(1),
  series: id,
  setVersion: id,
  createdAt: z.iso.datetime(),
  /** No trial is pending. */
  complete: z.boolean(),
  headline: z.string().regex(/^[a-z][\w@]*$/),
  providers: z.array(provider).min(1).max(1000),
  stops: z.array(stop),
  /** Set once the race of `tune` has ended, and never changed. The winner is null if no setup could be picked. */
  race: z.object({ winner: key.nullable() }).optional(),
  /** The queries that were asked and have since left the set, by id, with the reason. They count nowhere. */
  retired: z.record(key, z.enum(['deleted', 'reworded', 'tuning', 'expired'])).optional(),
  /** Every setting that can change a score, by name: judges, models, prompts, guidelines, weights. */
  method: object,
  /** The full text of the prompts and guidelines that `method` names. */
  texts: prompts,
  /** What else it takes to work the scoring out again with no file and no key: settings, and the agent's prompts. */
  recipe: z.object({ settings: object, texts: prompts }).optional(),
  versions: z.object({ searchproof: key, node: key }),
  /** How many corrected rules were known when it began. */
  corrections: whole(0).optional(),
});

/** `scoringId` is null when it holds for every scoring. */
export const event = z.object({ runId: id, scoringId: id.nullable(), kind: id, data: object, at: moment });

export const judgment = z.object({
  id,
  /** What sort of thing was judged, such as `answer` or `passage`. */
  kind: key,
  /** A hash of exactly what was judged, so that the same input is judged once. */
  subject: key,
  /** `rules`, a model with its prompt version, or a person's name. */
  judge: key,
  source: z.enum(['rules', 'model', 'person', 'file']),
  /** The run in which it was made. Other runs may reuse it. */
  runId: id,
  queryId: key,
  /** The label and its reason. Its shape depends on `kind`. */
  label: object,
  at: moment,
});

/** Whose call it was. Repeats count from 0. A call for a whole query or a whole run leaves the narrower fields empty. */
export const scope = z.object({ queryId: key, provider: key, repeat: whole(0, 99), region: key });

export const sentRequest = z.object({
  method: z.string(),
  url: z.string(),
  headers: z.record(z.string(), z.string()).optional(),
  body: z.string().optional(),
});

/** Why no whole reply arrived. `connect` and `refused` (by our own rules) mean that nothing was sent. */
export const transportFault = z.object({
  kind: z.enum(['connect', 'refused', 'timeout', 'broken', 'too_large', 'redirects']),
  message: z.string(),
  code: z.string().optional(),
});

/** A stored attempt, but for what was sent and received. */
export const exchange = scope.extend({
  id,
  runId: id,
  /** `search`, `fetch` and `answer` are charged to the provider; the others to nobody. */
  purpose: z.enum(['search', 'fetch', 'answer', 'judge', 'page', 'card', 'notice']),
  /** Names the call within its scope. Attempts at one call share it. */
  step: key,
  /** From 1, counted over all attempts at the call. */
  number: whole(1),
  /** How many times errors had been retried with `--retry-errors`. */
  round: whole(0),
  /** `again`: another attempt was due. `held`: the call was left for later. `unconfirmed`: it may have been taken, and must not be resent. */
  outcome: z.enum(['ok', 'error', 'again', 'throttled', 'held', 'unconfirmed']),
  /** What it is known to have cost. */
  costUsd: z.number().nullable(),
  /** What it counts for under the budget: a call that may have been billed counts in full. */
  chargedUsd: z.number(),
});

export const intent = scope.extend({ id, runId: id, step: key, reservedUsd: z.number().min(0), at: moment });
