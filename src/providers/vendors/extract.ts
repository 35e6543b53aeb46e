import type { Attempt, Reply } from '../../core/exchange.js';
import { isObject } from '../../core/json.js';
import { shorten } from '../../core/words.js';
import { jsonOf } from '../../http/classify.js';
import { amountOf, notJson, textOf, unreadable, valueAt } from '../hits.js';
import type { FetchReading } from '../provider.js';
import { failureOf, receivedOf } from './read.js';
import type { Extract, Vendor } from './vendor.js';

interface Asked {
  url: string;
  attempt: Attempt;
  /** The user's own price is for their plan, where a credit does not cost what the list says. */
  ownPrice: boolean;
}

export function readExtract(vendor: Vendor, extract: Extract, reply: Reply, asked: Asked): FetchReading {
  const json = jsonOf(reply);
  const received = receivedOf(reply, json, '', asked.attempt);
  const { billed, missesFree } = extract.price ?? {};
  const stated = billed && (billed.usdEach === 1 || !asked.ownPrice) ? amountOf(valueAt(json, billed.at)) : undefined;
  const billedUsd = billed && stated !== undefined ? stated * billed.usdEach : undefined;
  const reason = textOf(extract.missed?.(received) || undefined);
  if (reason) return { ok: true, missed: shorten(reason, 300), billedUsd: billedUsd ?? (missesFree ? 0 : undefined) };

  const page = valueAt(json, extract.page);
  const at = (path: string): string => textOf(valueAt(page, path));
  const failure = failureOf(vendor, reply, received, at(extract.text) !== '', asked.url, asked.attempt);
  if (failure) return { ok: false, failure };
  if (json === undefined) return notJson(reply);
  if (!isObject(page) || (valueAt(page, extract.text) === undefined && !at('url')))
    return unreadable(`The reply has no page at "${extract.page || extract.text}".`);
  const found = {
    url: at(extract.url ?? 'url') || undefined,
    title: at(extract.title ?? 'title'),
    text: at(extract.text),
  };
  return { ok: true, ...found, billedUsd };
}
