import type { Failure, FailureKind, Reply, TransportFault } from '../core/exchange.js';
import { isObject, parseJson } from '../core/json.js';
import { shorten } from '../core/words.js';
import { kindByWording, TUNNEL_REFUSED, wordsIn } from './refusals.js';

const FAULT_KINDS: Record<TransportFault['kind'], FailureKind> = {
  connect: 'unavailable',
  broken: 'unavailable',
  timeout: 'timeout',
  refused: 'refused',
  redirects: 'refused',
  too_large: 'unreadable',
};

const PROXY_FIX =
  'A proxy or firewall on the way sent it, not the API. Check HTTPS_PROXY and NO_PROXY, or have the host allowed.';

export function faultFailure({ kind, message, code }: TransportFault): Failure {
  if (code === TUNNEL_REFUSED) return { kind: 'bad_key', message, fix: PROXY_FIX };
  return { kind: FAULT_KINDS[kind], message };
}

/** The body as JSON, or undefined if it is none. */
export function jsonOf(reply: Reply): unknown {
  return parseJson(reply.body.toString().replace(/^\uFEFF/, ''));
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

/** All that an error reply says of itself. */
export function wordsOf(reply: Reply): string {
  return wordsIn((reply.body.length < 100_000 && jsonOf(reply)) || reply.body.toString('utf8', 0, 2000));
}

function kindByStatus(status: number): FailureKind {
  if (status === 401 || status === 403) return 'bad_key';
  if (status === 402) return 'no_credit';
  if (status === 429) return 'throttled';
  if (status === 408) return 'timeout';
  return status >= 500 ? 'unavailable' : 'refused';
}

/** An API refuses in JSON or plain text, so a web page comes from something that stands before it. */
function blockedOnTheWay({ status, body }: Reply): Failure | undefined {
  const page = body.toString('utf8', 0, 4000);
  if (status !== 407 && (status !== 403 || !/^\s*<(!doctype|html|head|body|title|h1)/i.test(page))) return undefined;
  const title = /<(?:title|h1)[^<>]*>([^<>]+)/i.exec(page)?.[1];
  return {
    kind: 'bad_key',
    message: `HTTP ${status} with an HTML page${title ? `, "${shorten(title, 80)}"` : ''}`,
    fix: PROXY_FIX,
  };
}

/** What an error reply means, by its status and its words; null for success. Vendors add their own codes in their files. */
export function statusFailure(reply: Reply, query = ''): Failure | null {
  const { status } = reply;
  if (status >= 200 && status < 300) return null;
  const message = `HTTP ${status}: ${reasonOf(reply) || 'no reason given'}`;
  const usual = kindByStatus(status);
  // 529 is a refusal to take the request. Any other error of the server is its own, whatever it says.
  const worded = status < 500 || status === 529 ? kindByWording(wordsOf(reply), query) : undefined;
  const overrules = worded === 'no_credit' || (status !== 401 && status !== 402 && status !== 429);
  return blockedOnTheWay(reply) ?? { kind: (overrules && worded) || usual, message };
}

/** Retry-After, as seconds or as a date, in milliseconds from `now`. */
export function retryAfterMs({ headers }: Reply, now: number): number | undefined {
  const value = headers['retry-after']?.trim();
  if (!value) return undefined;
  const waitMs = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - now;
  return Number.isNaN(waitMs) ? undefined : Math.max(0, waitMs);
}
