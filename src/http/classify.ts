import type { Failure, FailureKind, Reply, TransportFault } from '../core/exchange.js';
import { isObject } from '../core/json.js';
import { shorten } from '../core/words.js';

const FAULT_KINDS: Record<TransportFault['kind'], FailureKind> = {
  connect: 'unavailable',
  broken: 'unavailable',
  timeout: 'timeout',
  refused: 'refused',
  redirects: 'refused',
  too_large: 'unreadable',
};

export function faultFailure({ kind, message }: TransportFault): Failure {
  return { kind: FAULT_KINDS[kind], message };
}

/** The body as JSON, or undefined if it is none. */
export function jsonOf(reply: Reply): unknown {
  try {
    return JSON.parse(reply.body.toString().replace(/^\uFEFF/, ''));
  } catch {
    return undefined;
  }
}

function reasonIn(value: unknown): string | undefined {
  if (typeof value === 'string') return value || undefined;
  if (Array.isArray(value)) return value.flatMap((item) => reasonIn(item) ?? []).join('; ') || undefined;
  if (!isObject(value)) return undefined;
  return (
    reasonIn(value.error) ??
    reasonIn(value.message) ??
    reasonIn(value.detail) ??
    reasonIn(value.msg) ??
    reasonIn(value.info)
  );
}

/** The server's own words, from any usual shape of error body. */
export function reasonOf(reply: Reply): string {
  return shorten(reasonIn(jsonOf(reply)) ?? reply.body.toString('utf8', 0, 2000), 300);
}

/** What a status means by convention; null for success. Vendors that depart from it say so in their own files. */
export function statusFailure(reply: Reply): Failure | null {
  const { status } = reply;
  if (status >= 200 && status < 300) return null;
  const message = `HTTP ${status}: ${reasonOf(reply) || 'no reason given'}`;
  if (status === 401 || status === 403) return { kind: 'bad_key', message };
  if (status === 402) return { kind: 'no_credit', message };
  if (status === 429) return { kind: 'throttled', message };
  if (status === 408) return { kind: 'timeout', message };
  return { kind: status >= 500 ? 'unavailable' : 'refused', message };
}

/** Retry-After, as seconds or as a date, in milliseconds from `now`. */
export function retryAfterMs({ headers }: Reply, now: number): number | undefined {
  const value = headers['retry-after']?.trim();
  if (!value) return undefined;
  const waitMs = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - now;
  return Number.isNaN(waitMs) ? undefined : Math.max(0, waitMs);
}
