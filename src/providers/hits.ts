import type { Failure, Reply } from '../core/exchange.js';
import type { Hit } from '../core/hit.js';
import { isObject } from '../core/json.js';
import { shorten } from '../core/words.js';
import type { SearchReading } from './provider.js';

const SEPARATOR = /[.[\]]/;

/** The value at a dotted path such as `data.results` or `items[0].link`. An empty path is the value itself. */
export function valueAt(value: unknown, path: string): unknown {
  let found = value;
  for (const step of SEPARATOR.test(path) ? path.split(SEPARATOR) : [path]) {
    if (step === '' || step === '$') continue;
    found = Array.isArray(found) ? found[Number(step)] : isObject(found) ? found[step] : undefined;
  }
  return found;
}

/** A field as text, with its fragments joined. */
export function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(textOf).filter(Boolean).join('\n');
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}

/** A field as a count or an amount, if it is one. */
export function amountOf(value: unknown): number | undefined {
  return typeof value === 'number' && value >= 0 ? value : undefined;
}

export function unreadable(message: string): { ok: false; failure: Failure } {
  return { ok: false, failure: { kind: 'unreadable', message } };
}

export function notJson(reply: Reply): { ok: false; failure: Failure } {
  const type = reply.headers['content-type'] ?? 'no content type';
  return unreadable(
    `The reply is not JSON (${type}): ${shorten(reply.body.toString('utf8', 0, 1000), 120) || 'it is empty'}`,
  );
}

/** Reads a list of results. A malformed one is dropped and counted; a list of nothing else is unreadable. */
export function readHits(list: unknown, field: string, toHit: (item: unknown) => Hit | null): SearchReading {
  if (!Array.isArray(list)) return unreadable(`The reply has no list at "${field}".`);
  const hits = list.map((item) => toHit(item)).filter((hit) => hit !== null);
  if (hits.length === 0 && list.length > 0) return unreadable(`No result in "${field}" has the expected fields.`);
  return { ok: true, hits, dropped: list.length - hits.length };
}
