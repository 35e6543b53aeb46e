import type { Failure, FailureKind } from '../../core/exchange.js';
import { isObject, type JsonObject } from '../../core/json.js';
import type { QueryLimit } from '../../core/limits.js';
import type { Query } from '../../core/query.js';
import type { RawHit } from '../clean.js';
import type { VendorFacts } from '../provider.js';
import type { Markup } from '../text.js';

export interface Ask {
  query: string;
  /** K, or the most that the vendor gives. */
  count: number;
  mode: string;
  /** For a vendor that takes it in no header. */
  key: string;
  /** The user's own fields, which are laid over the request's afterwards. */
  params: JsonObject;
  row: Query;
}

export interface VendorRequest {
  method: 'GET' | 'POST';
  path: string;
  /** Beside those that all the vendor's requests have. */
  headers?: Record<string, string>;
  /** The JSON body of a POST, or the parameters of a GET. */
  fields: JsonObject;
}

export interface Received {
  status: number;
  headers: Record<string, string>;
  /** Empty if the reply is not a JSON object. */
  body: JsonObject;
  /** The vendor's own words, if this is an error. */
  reason: string;
  mode: string;
  /** The address that was asked. */
  url: string;
}

/** All that sets one vendor's endpoint for reading a page apart. A request names one page, so a reply holds at most one. */
export interface Extract {
  /** Where it is not the vendor's origin for search. */
  origin?: string;
  request(url: string): VendorRequest;
  /** Unknown if absent. */
  price?: {
    source: string;
    /** USD for 1,000 pages with these fields, the user's included. */
    per1k?(fields: JsonObject): number | undefined;
    /** The most that they can cost, where that is more or the price is unknown. */
    worstPer1k?: number;
    /** Where a reply states its cost, and what one of that figure is worth. */
    billed?: { at: string; usdEach: number };
    /** It is known not to bill a page that it could not get. */
    missesFree?: boolean;
  };
  /** The vendor's reason, where the reply says that the page could not be had. */
  missed?(reply: Received): unknown;
  /** The path to the page in the reply. */
  page: string;
  /** Paths inside the page. */
  text: string;
  title?: string;
  url?: string;
}

/** All that sets one search vendor apart. Sending, checking and cleaning are shared. */
export interface Vendor extends VendorFacts {
  use: string;
  /** The first is the default. */
  modes: readonly string[];
  /** Null where the user hosts it, and must give `base_url`. */
  origin: string | null;
  /** The variables that may hold its key, the usual one first. */
  keys: readonly string[];
  /** The same for a second credential, which `api_token` also sets. */
  tokens?: readonly string[];
  /** The headers that carry them, in every request. */
  headers?(key: string, token: string): Record<string, string>;
  band?: string;
  caveats?: string[];
  ratePerSecond: number;
  longestQuery?: QueryLimit;
  /** The most results that one call can ask for. */
  mostResults?: number | ((mode: string) => number);
  price: {
    source: string;
    date?: string;
    /** USD for 1,000 requests with these fields, the user's included; undefined if unknown. */
    per1k(fields: JsonObject, mode: string): number | undefined;
    /** The most that they can cost, where that is more. */
    worstPer1k?(fields: JsonObject): number | undefined;
    /** Where in a reply its cost in USD is. */
    billedAt?: string;
    /** Where in a reply its cost in credits is, and a credit's list price. */
    credits?: { at: string; usdEach: number };
    /** It does not bill a reply with an error status, even one that only says that nothing was found. */
    errorsFree?: boolean;
  };

  request(ask: Ask): VendorRequest;
  /** What a reply means, where its status would mislead. */
  meaning?(reply: Received): FailureKind | 'empty' | Failure | undefined;
  /** The path to the list of results. */
  list: string | ((mode: string) => string);
  /** The results, where they are not just that list. */
  items?(list: unknown, reply: Received): unknown;
  /** The field without which a result is malformed. By default, `url`. */
  needs?: string;
  hit(item: JsonObject, reply: Received): RawHit;
  /** By default, Markdown. */
  markup?(mode: string): Markup;
  extract?: Extract;
}

export const get = (path: string, fields: JsonObject): VendorRequest => ({ method: 'GET', path, fields });
export const post = (path: string, fields: JsonObject): VendorRequest => ({ method: 'POST', path, fields });

export const apiKey = (key: string): Record<string, string> => ({ 'x-api-key': key });
export const bearer = (key: string): Record<string, string> => ({ authorization: `Bearer ${key}` });

/** How many results a request asks for beyond the ten that a base price covers. */
export function pastTen(count: unknown): number {
  return Math.max(0, Number(count) - 10);
}

/** Whether a value is an object with no key but these. A missing section then means "none", and not a new shape. */
export function hasOnly(value: unknown, sections: string[]): boolean {
  return isObject(value) && Object.keys(value).every((key) => sections.includes(key));
}
