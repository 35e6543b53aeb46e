import type { Attempt, Failure, Reply } from '../../core/exchange.js';
import { isObject } from '../../core/json.js';
import { jsonOf, reasonOf, statusFailure } from '../../http/classify.js';
import { kindByWording } from '../../http/refusals.js';
import { cleanHit } from '../clean.js';
import { amountOf, notJson, readHits, unreadable, valueAt } from '../hits.js';
import type { SearchReading } from '../provider.js';
import { withWait } from '../refusals.js';
import type { Received, Vendor } from './vendor.js';

interface Asked {
  mode: string;
  query: string;
  attempt: Attempt;
  usdPerCredit: number | undefined;
}

/** A failure by the usual rules: an error status, or an error inside a 200. */
function usualFailure(reply: Reply, { body, reason }: Received, hasResults: boolean, query: string): Failure | null {
  const byStatus = statusFailure(reply, query);
  if (byStatus) return byStatus;
  if (body.success === true || (body.success !== false && (hasResults || !body.error))) return null;
  return { kind: kindByWording(reason, query) ?? 'unavailable', message: `HTTP ${reply.status}: ${reason}` };
}

function costOf({ price }: Vendor, { body, status }: Received, usdPerCredit: number | undefined) {
  if (price.errorsFree && status >= 400) return { billedUsd: 0 };
  if (price.billedAt) return { billedUsd: amountOf(valueAt(body, price.billedAt)) };
  const credits = price.credits && amountOf(valueAt(body, price.credits.at));
  return {
    credits,
    billedUsd: credits === undefined || usdPerCredit === undefined ? undefined : credits * usdPerCredit,
  };
}

function hitsOf(vendor: Vendor, items: unknown, field: string, received: Received, askedAt: number): SearchReading {
  const markup = vendor.markup?.(received.mode) ?? 'markdown';
  const reading = readHits(items, field, (item) =>
    isObject(item) ? cleanHit(vendor.hit(item, received), markup, askedAt) : null,
  );
  if (reading.ok || !Array.isArray(items)) return reading;
  return unreadable(`No result in "${field}" has "${vendor.needs ?? 'url'}".`);
}

export function receivedOf(reply: Reply, json: unknown, mode: string, { request }: Attempt): Received {
  const body = isObject(json) ? json : {};
  const { status, headers } = reply;
  const reason = status >= 300 || body.error || body.success === false ? reasonOf(reply) : '';
  return { status, headers, body, reason, mode, url: request.url };
}

/** The failure in a reply, by the vendor's own rules and then the usual ones. */
export function failureOf(
  vendor: Vendor,
  reply: Reply,
  received: Received,
  hasResults: boolean,
  query: string,
  attempt: Attempt,
): Failure | null {
  const meaning = vendor.meaning?.(received);
  if (meaning === 'empty') return null;
  const failure =
    typeof meaning === 'string'
      ? { kind: meaning, message: `HTTP ${reply.status}: ${received.reason || reasonOf(reply) || 'no reason given'}` }
      : (meaning ?? usualFailure(reply, received, hasResults, query));
  return failure && withWait(failure, reply, attempt.startedAt);
}

/** The half of reading a reply that all vendors share. */
export function readReply(vendor: Vendor, reply: Reply, { mode, query, attempt, usdPerCredit }: Asked): SearchReading {
  const json = jsonOf(reply);
  const received = receivedOf(reply, json, mode, attempt);
  const cost = costOf(vendor, received, usdPerCredit);
  if (vendor.meaning?.(received) === 'empty') return { ok: true, hits: [], ...cost };

  const field = typeof vendor.list === 'string' ? vendor.list : vendor.list(mode);
  const list = valueAt(received.body, field);
  const items = vendor.items ? vendor.items(list, received) : list;
  const failure = failureOf(vendor, reply, received, Array.isArray(items) && items.length > 0, query, attempt);
  if (failure) return { ok: false, failure };
  if (json === undefined) return notJson(reply);
  const reading = hitsOf(vendor, items, field, received, attempt.startedAt);
  return reading.ok ? { ...reading, ...cost } : reading;
}
