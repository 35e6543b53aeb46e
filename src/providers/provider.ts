import * as z from 'zod';
import type { Attempt, Failure, Reply } from '../core/exchange.js';
import type { Hit } from '../core/hit.js';
import type { JsonObject } from '../core/json.js';
import type { QueryLimit } from '../core/limits.js';
import type { Query } from '../core/query.js';
import type { Price, ProviderRecord } from '../core/run.js';
import type { Model } from '../models/model.js';
import type { FetchFields } from './fetch/fields.js';
import type { Outlet } from './outlet.js';
import type { Researcher } from './research/researcher.js';

/** A provider's entry in searchproof.yaml, with its variables read. */
export interface ProviderSpec {
  name: string;
  use: string;
  mode?: string;
  params?: JsonObject;
  base_url?: string;
  api_key?: string;
  usd_per_1k?: number;
  rate_per_second?: number;
  concurrency?: number;
  band?: string;
  fetch?: 'direct' | FetchFields;
  /** The keys of its own kind. */
  [key: string]: unknown;
}

export interface ProviderContext {
  /** Paths in the settings are relative to this. */
  folder: string;
  env: Record<string, string | undefined>;
  /** The run compares written reports, not search results. */
  reports?: boolean;
  /** K, since a price can depend on it. */
  results: number;
  /** The answering model, for a row that can be called. @throws InputError if there is none. */
  model?(): Model;
  /** How a row that is only read was recorded. */
  stored?: ProviderRecord;
}

export interface Search {
  /** The query, or an agent's own words. */
  text: string;
  results: number;
  /** The whole row, for providers that look up by its fields. Its criteria must never be sent. */
  row: Query;
}

/** `idsOnly`: the source names documents and has no text, whether or not it found any. */
export type SearchReading =
  | { ok: true; hits: Hit[]; dropped?: number; idsOnly?: boolean; billedUsd?: number; credits?: number }
  | { ok: false; failure: Failure };

export interface Searcher {
  /** Makes one attempt. A failure to get a reply is a result, not an exception. */
  send(search: Search, outlet: Outlet): Promise<Attempt>;
  /** Pure: the same stored exchange always gives the same hits. */
  read(reply: Reply, search: Search, attempt: Attempt): SearchReading;
  /** The most that one search can be billed, where that can exceed the list price. */
  worstUsd?: number;
  /** Its replies say what they cost, which can be more than any price that we know. */
  bills?: boolean;
  /** Its results were not fetched now, so their time says nothing about the provider. */
  untimed?: boolean;
}

/** `url` is where the page was found, if the reply says. */
interface FetchedPage {
  url?: string;
  title: string;
  text: string;
}

/** A service that worked but could not get the page has `missed` it, with its reason. Asking again would not help. */
export type FetchReading =
  ({ ok: true; billedUsd?: number } & (FetchedPage | { missed: string })) | { ok: false; failure: Failure };

/** A provider's own way to read one page. */
export interface Fetcher {
  endpoint: string;
  /** Null is unknown. */
  price: Price | null;
  /** The most that one page can be billed, where that can exceed the list price. */
  worstUsd?: number;
  mayCharge: boolean;
  /** Makes one attempt. A failure to get a reply is a result, not an exception. */
  send(url: string, outlet: Outlet): Promise<Attempt>;
  /** Pure: the same stored exchange always gives the same page. */
  read(reply: Reply, url: string, attempt: Attempt): FetchReading;
}

/** One search or research API in one configuration. */
export interface Provider {
  endpoint: string;
  /** Null is unknown. */
  price: Price | null;
  /** False where an unknown price need not be confirmed, as for a server on this machine. */
  mayCharge: boolean;
  band?: string;
  caveats?: string[];
  baseline?: boolean;
  /** The key that it sends, and the variable that it comes from. */
  key?: { variable: string; value: string | undefined };
  /** For a vendor that wants two credentials. */
  secondKey?: Provider['key'];
  ratePerSecond?: number;
  /** Providers with the same value share one rate limit. */
  rateGroup?: string;
  /** It refuses a longer one. */
  longestQuery?: QueryLimit;
  /** The answering model searches by itself, so it has no `search`. */
  builtIn?: boolean;
  search?: Searcher;
  fetch?: Fetcher;
  research?: Researcher;
  /**
   * Gets ready before anything is spent, and throws InputError if it cannot. When `live` is false,
   * it will only be asked to read stored exchanges. `fingerprint` is whatever changes its results
   * and is not in its settings, such as a corpus's content.
   */
  open?(options: { queries: Query[]; live: boolean }): Promise<{ fingerprint?: string }>;
  close?(): Promise<void>;
}

/** What `providers` lists about a vendor, beside the key and the price that `create` gives for each mode. */
export interface VendorFacts {
  /** Its own spelling of its name. */
  title: string;
  /** Where its terms are reported to restrict storing or publishing results. */
  terms?: string;
  /** It is asked for a company's events, never for the query. */
  byCompany?: boolean;
}

/** What `use:` names. */
export interface ProviderKind {
  use: string;
  /** Only a vendor has these. Its `create` must then work with no settings but a mode. */
  facts?: VendorFacts;
  /** The first is the default. */
  modes: readonly string[];
  /** The keys that it takes beside the common ones. */
  settings: z.ZodRawShape;
  /** Those of them that change how a reply is read, but not what is asked. */
  readingKeys?: readonly string[];
  /** Does no I/O and needs no key, since `rescore` calls it too. */
  create(spec: ProviderSpec, context: ProviderContext): Provider;
}

/** A kind whose `create` gets its own keys typed. */
export function defineKind<Shape extends z.ZodRawShape>(
  kind: Omit<ProviderKind, 'settings' | 'create'> & {
    settings: Shape;
    create(spec: ProviderSpec, own: z.output<z.ZodObject<Shape>>, context: ProviderContext): Provider;
  },
): ProviderKind {
  return { ...kind, create: (spec, context) => kind.create(spec, z.object(kind.settings).parse(spec), context) };
}
