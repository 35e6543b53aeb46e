import type { FailureKind } from '../../core/exchange.js';
import { isObject, type JsonObject } from '../../core/json.js';
import type { Draft, Source } from '../../core/research.js';
import { objectsOf } from '../../models/sparse.js';
import { amountOf, textOf, valueAt } from '../hits.js';
import type { VendorFacts } from '../provider.js';
import type { JobState } from './researcher.js';

/** What a job used, as far as its reply says. */
export interface Usage {
  /** All of them, the cached ones included. */
  inputTokens?: number;
  cachedTokens?: number;
  /** Those that were written to the cache. */
  writtenTokens?: number;
  outputTokens?: number;
  searches?: number;
  credits?: number;
  billedUsd?: number;
}

/** List prices in USD. */
export interface Tariff {
  /** For a job that succeeds, where the price is flat. */
  perJob?: number;
  perCredit?: number;
  per1mInput?: number;
  per1mOutput?: number;
  /** The share of the input price that a cached token costs. By default, a tenth. */
  cachedShare?: number;
  per1kSearches?: number;
  /** Where the price is not flat: our guess for the plan, and what the budget sets aside. */
  likely?: number;
  worst?: number;
}

/** All that sets one research vendor apart. Sending, pricing and errors are shared. */
export interface ResearchVendor extends VendorFacts {
  use: string;
  /** The first is the default. */
  modes: readonly string[];
  origin: string;
  /** The variables that may hold its key, the usual one first. */
  keys: readonly string[];
  headers(key: string): Record<string, string>;
  /** Where jobs are submitted. A job's own path is this with its id added. */
  path: string;
  /** What follows a job's path in each request that the vendor has. With no `poll`, it is synchronous. */
  suffixes: { poll?: string; result?: string; cancel?: string };
  caveats?: string[];
  notice?: string;
  prices: { source: string; date: string };
  /** It is paid by the token, so its rates can be set. */
  metered?: boolean;
  /** For a request with these fields, the user's included. */
  tariff(fields: JsonObject): Tariff;
  /** `earlier` holds the bodies at which the job paused. */
  fields(query: string, mode: string, earlier: JsonObject[]): JsonObject;
  /** Undefined if the body is not one of its jobs. */
  state(body: JsonObject, earlier: JsonObject[]): JobState | undefined;
  usage(body: JsonObject): Usage;
  /** What an error means, where its status would mislead. */
  meaning?(status: number, body: string): FailureKind | undefined;
}

export const textAt = (value: unknown, path: string): string => textOf(valueAt(value, path));

export const numberAt = (value: unknown, path: string): number | undefined => amountOf(valueAt(value, path));

/** The objects in the list at a path, or those of them that have this `type`. */
export const listAt = (value: unknown, path: string, type?: string): JsonObject[] =>
  objectsOf(valueAt(value, path), type);

export function sourcesIn(items: unknown[]): Source[] {
  return items.map((item) => ({ url: textAt(item, 'url'), title: textAt(item, 'title') })).filter(({ url }) => url);
}

/** Sources under their own labels, else their places in the list. An item with no address still takes up its number. */
export function numberedIn(
  items: unknown[],
  labelOf: (item: unknown) => string = () => '',
): NonNullable<Draft['numbered']> {
  return items.flatMap((item, at) =>
    sourcesIn([item]).map((source) => ({ ...source, label: labelOf(item) || String(at + 1) })),
  );
}

/** The parts of a report as one, with their spans moved to match. */
export function joinParts(parts: Draft[], between = ''): Draft {
  let text = '';
  const spans = parts.flatMap((part) => {
    const offset = text === '' ? 0 : text.length + between.length;
    text += text === '' ? part.text : between + part.text;
    return (part.spans ?? []).map((span) => ({ ...span, start: span.start + offset, end: span.end + offset }));
  });
  return { text, spans };
}

/** Structured output as lines of text, so that it can be read as a report. */
export function asText(value: unknown): string {
  if (Array.isArray(value)) return value.map(asText).join('\n\n');
  if (!isObject(value)) return value === null || value === undefined ? '' : String(value);
  return Object.entries(value)
    .map(([name, item]) => `## ${name.replaceAll('_', ' ')}\n\n${asText(item)}`)
    .join('\n\n');
}

/** A job that has ended: with its report if there is one, however short, and else as a failure. */
export function ended(draft: Draft, cutOff?: string): JobState {
  if (cutOff === undefined) return { status: 'done', draft };
  return draft.text.trim() === ''
    ? { status: 'failed', message: `The job ended with no report (${cutOff}).` }
    : { status: 'done', draft: { ...draft, cutOff: `The vendor ended it early (${cutOff}).` } };
}

const WORKING = ['queued', 'pending', 'in_progress', 'running', 'cancelling'];
const FAILED = ['failed', 'cancelled', 'canceled', 'error', 'expired'];
const WAITING = ['requires_action', 'requires_continuation', 'action_required', 'idle'];

/** The state for a status that gives no report. The vendors' words for these do not clash. */
export function unfinished(id: string, status: string, reason: string): JobState | undefined {
  if (FAILED.includes(status))
    return { status: 'failed', message: `The job ended as "${status}": ${reason || 'no reason given'}` };
  if (id === '') return undefined;
  if (WAITING.includes(status))
    return { status: 'failed', message: `The job stopped to wait for input ("${status}").`, waiting: id };
  return WORKING.includes(status) ? { status: 'working', id } : { status: 'working', id, unknown: status };
}
