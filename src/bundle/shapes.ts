import { isUtf8 } from 'node:buffer';
import * as z from 'zod';
import type { Exchange } from '../core/exchange.js';
import { LIMITS } from '../core/limits.js';
import type { Run } from '../core/run.js';
import { event, exchange, id, key, moment, run, scoring, sentRequest, transportFault, whole } from '../core/stored.js';
import { FORMAT } from './layout.js';

// These only check. What passes is used as it was written, with any fields that a later version adds.

const strings = z.record(z.string(), z.string());

export const manifestShape = z.object({
  format: z.literal(FORMAT),
  format_version: whole(1),
  searchproof: key,
  /** How many corrected rules its writer knew. */
  corrections: whole(0).optional(),
  files: z.record(z.string(), z.string().regex(/^[\da-f]{64}$/, 'expected a SHA-256 hash')),
});
export type Manifest = z.output<typeof manifestShape>;

export const headShape = z.object({
  run: run.extend({ kind: z.literal('comparison') }),
  sets: z.array(z.object({ version: id, source: z.string(), firstSeen: z.iso.datetime() })),
  scorings: z.array(scoring).min(1).max(1000),
});
export type Head = Omit<z.output<typeof headShape>, 'run'> & { run: Run };

const sent = { request: sentRequest, startedAt: moment, latencyMs: z.number().min(0) };
const reply = z.object({
  status: whole(0, 999),
  headers: strings,
  redirects: z.array(z.string()).optional(),
  body: z.string().max(2 * LIMITS.responseBytes),
  /** Only where the body is not UTF-8 text. */
  encoding: z.literal('base64').optional(),
});

export const exchangeShape = exchange.extend({
  attempt: z.union([
    z.object({ ...sent, reply, fault: z.null() }),
    z.object({ ...sent, reply: z.null(), fault: transportFault }),
  ]),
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

/** These describe one store's machines. A worker obeys the settings in a `dispatch`. */
export const LOCAL_EVENTS = ['dispatch', 'dispatch_ended', 'imported'];

export const eventShape = event.extend({
  kind: id.refine((kind) => !LOCAL_EVENTS.includes(kind), 'no bundle holds an event of this kind'),
});
