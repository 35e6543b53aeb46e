import { isUtf8 } from 'node:buffer';
import * as z from 'zod';
import type { Exchange, Intent } from '../core/exchange.js';
import type { Judgment } from '../core/judgment.js';
import { LIMITS } from '../core/limits.js';
import type { Query } from '../core/query.js';
import { PROTOCOL_NAMES, RETIREMENTS, type Run, type RunEvent, type Scoring } from '../core/run.js';
import { FORMAT } from './layout.js';

// These only check. What passes is used as it was written, with any fields that a later version adds.

/** It goes into a column of its own, where Postgres refuses a NUL or a lone surrogate. */
const key = z.string().regex(/^[^\0\p{Cs}]{0,2000}$/u, 'expected a short, plain text');
const id = z.string().regex(/^\w[\w-]{0,63}$/, 'expected an id of letters, digits and hyphens');
const whole = (least: number, most = 2 ** 31 - 1) => z.int().min(least).max(most);
const object = z.record(z.string(), z.unknown());
const strings = z.record(z.string(), z.string());
const prompts = z.record(id, z.string());
const moment = z.number().min(0).max(8e15);
const list = z.array(z.string());

export const scope = { queryId: key, provider: key, repeat: whole(0, 99), region: key };

export const manifestShape = z.object({
  format: z.literal(FORMAT),
  format_version: whole(1),
  searchproof: key,
  /** How many corrected rules its writer knew. */
  corrections: whole(0).optional(),
  files: z.record(z.string(), z.string().regex(/^[\da-f]{64}$/, 'expected a SHA-256 hash')),
});
export type Manifest = z.output<typeof manifestShape>;

const run: z.ZodType<Run> = z.object({
  id,
  kind: z.literal('comparison'),
  identity: id,
  createdAt: z.iso.datetime(),
  design: z.object({
    protocol: z.enum(PROTOCOL_NAMES),
    results: whole(1, 1000),
    repeats: whole(1, 100),
    reportRepeats: z.enum(['mean', 'first', 'best']),
    timeoutSeconds: z.number().positive().max(86_400),
    retries: whole(0, 20),
    seed: whole(0, 2 ** 31),
    stopWhenDecided: z.boolean(),
    region: key.nullable(),
    regions: z.array(key).min(1),
    queryIds: z.array(key).max(LIMITS.rows),
    leftOut: z.object({ tuning: whole(0), expired: whole(0), filtered: whole(0), sampled: whole(0) }),
    where: list.optional(),
    extensions: z.array(z.object({ at: z.iso.datetime(), after: whole(1) })).optional(),
    earlierSetVersion: id.optional(),
    map: strings.optional(),
    stages: object,
  }),
});

const price = z.object({ usdPer1k: z.number().min(0), source: z.string(), date: z.string().optional() }).nullable();

const provider = z.object({
  name: key.min(1),
  use: key,
  mode: key.nullable(),
  band: key,
  endpoint: z.string(),
  price,
  fetcher: z.object({ endpoint: z.string(), price }).optional(),
  identity: id,
  configuration: object,
  caveats: list,
  baseline: z.boolean().optional(),
});

const scoring: z.ZodType<Scoring> = z.object({
  id,
  runId: id,
  number: whole(1),
  series: id,
  setVersion: id,
  createdAt: z.iso.datetime(),
  complete: z.boolean(),
  headline: z.string().regex(/^[a-z][\w@]*$/),
  providers: z.array(provider).min(1).max(1000),
  stops: z.array(z.object({ provider: key, behind: key.nullable(), after: whole(0), through: whole(0) })),
  retired: z.record(key, z.enum(RETIREMENTS)).optional(),
  method: object,
  texts: prompts,
  recipe: z.object({ settings: object, texts: prompts }).optional(),
  versions: z.object({ searchproof: key, node: key }),
  corrections: whole(0).optional(),
});

export const headShape = z.object({
  run,
  sets: z.array(z.object({ version: id, source: z.string(), firstSeen: z.iso.datetime() })),
  scorings: z.array(scoring).min(1).max(1000),
});
export type Head = z.output<typeof headShape>;

export const queryShape: z.ZodType<Query> = z.looseObject({
  id: key.min(1),
  query: z.string().max(LIMITS.queryBytes),
  acceptable_sources: z.union([list, z.string()]).optional(),
  scoring_card: z.union([z.string(), object]).optional(),
  ...z.object({ type: z.string(), notes: z.string(), correct_looks_like: z.string(), expires: z.string() }).partial()
    .shape,
  ...z.object({ answers: list, answer_must_contain: list, reference_urls: list }).partial().shape,
  ...z.object({ recency_aware: z.boolean(), time_sensitive: z.boolean(), unanswerable: z.boolean() }).partial().shape,
  ...z.object({ hard: z.boolean(), tuning: z.boolean() }).partial().shape,
});

const sent = {
  request: z.object({ method: z.string(), url: z.string(), headers: strings.optional(), body: z.string().optional() }),
  startedAt: moment,
  latencyMs: z.number().min(0),
};
const reply = z.object({
  status: whole(0, 999),
  headers: strings,
  redirects: list.optional(),
  body: z.string().max(2 * LIMITS.responseBytes),
  /** Only where the body is not UTF-8 text. */
  encoding: z.literal('base64').optional(),
});
const fault = z.object({
  kind: z.enum(['connect', 'refused', 'timeout', 'broken', 'too_large', 'redirects']),
  message: z.string(),
  code: z.string().optional(),
});

export const exchangeShape = z.object({
  id,
  runId: id,
  ...scope,
  purpose: z.enum(['search', 'fetch', 'answer', 'judge', 'page', 'card', 'notice']),
  step: key,
  number: whole(1),
  round: whole(0),
  outcome: z.enum(['ok', 'error', 'again', 'throttled', 'held', 'unconfirmed']),
  attempt: z.union([z.object({ ...sent, reply, fault: z.null() }), z.object({ ...sent, reply: z.null(), fault })]),
  costUsd: z.number().nullable(),
  chargedUsd: z.number(),
});
type WrittenExchange = z.output<typeof exchangeShape>;

export function exchangeToWrite({ attempt, ...rest }: Exchange): WrittenExchange {
  if (!attempt.reply) return { ...rest, attempt };
  const { body } = attempt.reply;
  const written = isUtf8(body)
    ? { body: body.toString() }
    : { body: body.toString('base64'), encoding: 'base64' as const };
  return { ...rest, attempt: { ...attempt, reply: { ...attempt.reply, ...written } } };
}

export function exchangeAsRead({ attempt, ...rest }: WrittenExchange): Exchange {
  if (!attempt.reply) return { ...rest, attempt };
  const { body, encoding, ...others } = attempt.reply;
  return { ...rest, attempt: { ...attempt, reply: { ...others, body: Buffer.from(body, encoding) } } };
}

export const intentShape: z.ZodType<Intent> = z.object({
  id,
  runId: id,
  ...scope,
  step: key,
  reservedUsd: z.number().min(0),
  at: moment,
});

export const judgmentShape: z.ZodType<Judgment> = z.object({
  id,
  kind: key,
  subject: key,
  judge: key,
  source: z.enum(['rules', 'model', 'person', 'file']),
  runId: id,
  queryId: key,
  label: object,
  at: moment,
});

/** These describe one store's machines. A worker obeys the settings in a `dispatch`. */
export const LOCAL_EVENTS = ['dispatch', 'dispatch_ended', 'imported'];

export const eventShape: z.ZodType<RunEvent> = z.object({
  runId: id,
  scoringId: id.nullable(),
  kind: id.refine((kind) => !LOCAL_EVENTS.includes(kind), 'no bundle holds an event of this kind'),
  data: object,
  at: moment,
});
