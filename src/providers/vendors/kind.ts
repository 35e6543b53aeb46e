import * as z from 'zod';
import { InputError } from '../../core/errors.js';
import type { SentRequest } from '../../core/exchange.js';
import { digest, merge } from '../../core/json.js';
import type { Price } from '../../core/run.js';
import { endpointOf, rebase, requireHttpUrl, withParams } from '../address.js';
import type { Fetcher, Provider, ProviderContext, ProviderKind, ProviderSpec, Search } from '../provider.js';
import { NEVER_SAW_THE_QUESTION, requireDomains } from './events.js';
import { readExtract } from './extract.js';
import { readReply } from './read.js';
import type { Extract, Vendor, VendorRequest } from './vendor.js';

type Credential = Provider['key'];
/** The headers that carry a row's credentials. */
type Signed = Record<string, string>;

const SAMPLE = { id: '', query: '', company_domain: 'DOMAIN' };

/** The value in the settings, else that of the first variable that is set. */
export function credential(given: unknown, variables: readonly string[] = [], env: ProviderContext['env']): Credential {
  const variable = variables.find((name) => env[name]?.trim()) ?? variables[0];
  if (variable === undefined) return undefined;
  return { variable, value: (typeof given === 'string' ? given : env[variable])?.trim() || undefined };
}

export function requireCredential(needed: Credential, setting: string, provider: string): void {
  if (!needed || /^[!-~]+$/.test(needed.value ?? '')) return;
  throw new InputError(
    needed.value === undefined
      ? {
          message: `Provider "${provider}" needs ${needed.variable}, which is not set.`,
          fix: `Export it, put it in a .env file, or set ${setting}.`,
        }
      : {
          message: `The key of provider "${provider}" has a space or a character that no key has.`,
          fix: `Check ${needed.variable} or ${setting}.`,
        },
  );
}

function toHttp(origin: string, request: VendorRequest, signed: Signed, baseUrl?: string): SentRequest {
  const { method, path, headers, fields } = request;
  const url = rebase(origin + path, baseUrl);
  const accept = { accept: 'application/json', ...signed, ...headers };
  return method === 'GET'
    ? { method, url: withParams(url, fields), headers: accept }
    : { method, url, headers: { ...accept, 'content-type': 'application/json' }, body: JSON.stringify(fields) };
}

function priceOf({ price: { source, date } }: Vendor, usdPer1k: number | undefined): Price | null {
  return usdPer1k === undefined || Number.isNaN(usdPer1k) ? null : { usdPer1k, source, ...(date && { date }) };
}

function caveatsOf({ title, caveats = [], byCompany }: Vendor, results: number, most: number): string[] {
  return [
    ...(byCompany ? [NEVER_SAW_THE_QUESTION] : []),
    ...caveats,
    ...(results > most ? [`${title} gives at most ${most} results, not the ${results} asked for.`] : []),
  ];
}

function fetcherOf(vendor: Vendor, extract: Extract, { base_url, fetch }: ProviderSpec, signed: Signed): Fetcher {
  const own = fetch === 'direct' ? undefined : fetch;
  const origin = extract.origin ?? vendor.origin ?? '';
  const requestFor = (url: string): VendorRequest => {
    const request = extract.request(url);
    return { ...request, fields: merge(request.fields, own?.params) };
  };
  const { source = '', per1k, worstPer1k } = extract.price ?? {};
  const sample = requestFor('');
  const usdPer1k = per1k?.(sample.fields);
  return {
    endpoint: endpointOf(rebase(origin + sample.path, base_url)),
    price: usdPer1k === undefined ? null : { usdPer1k, source },
    worstUsd: worstPer1k && worstPer1k / 1000,
    mayCharge: true,
    send: (url, outlet) => outlet.http.send(toHttp(origin, requestFor(url), signed, base_url), outlet),
    read: (reply, url, attempt) =>
      readExtract(vendor, extract, reply, { url, attempt, ownPrice: own?.usd_per_1k !== undefined }),
  };
}

function create(vendor: Vendor, spec: ProviderSpec, { env, results }: ProviderContext): Provider {
  const { name, mode = '', params = {}, base_url } = spec;
  const [key, token] = [credential(spec.api_key, vendor.keys, env), credential(spec.api_token, vendor.tokens, env)];
  const signed = vendor.headers?.(key?.value ?? '', token?.value ?? '') ?? {};
  const origin = vendor.origin ?? '';
  const most = typeof vendor.mostResults === 'function' ? vendor.mostResults(mode) : (vendor.mostResults ?? Infinity);
  const requestFor = ({ text, results, row }: Search): VendorRequest => {
    const count = Math.min(results, most);
    const request = vendor.request({ query: text, count, mode, params, row, key: key?.value ?? '' });
    return { ...request, fields: merge(request.fields, params) };
  };
  // `params` can choose a dearer mode or more results, so the price follows what is really sent.
  const sample = requestFor({ text: '', results, row: SAMPLE });
  const price = priceOf(vendor, vendor.price.per1k(sample.fields, mode));
  const worst = priceOf(vendor, vendor.price.worstPer1k?.(sample.fields));
  const endpoint = endpointOf(rebase(origin + sample.path, base_url));
  // The user's own price is for their plan, where a credit does not cost what the list says.
  const usdPerCredit = spec.usd_per_1k === undefined ? vendor.price.credits?.usdEach : undefined;
  return {
    endpoint,
    price,
    mayCharge: price?.usdPer1k !== 0,
    band: vendor.band,
    caveats: caveatsOf(vendor, results, most),
    key,
    secondKey: token,
    ratePerSecond: vendor.ratePerSecond,
    longestQuery: vendor.longestQuery,
    rateGroup: `${vendor.use} ${digest(key?.value ?? base_url ?? '', 12)}`,
    async open({ queries, live }) {
      if (!live) return {};
      if (vendor.origin === null && base_url === undefined)
        throw new InputError(`Provider "${name}" needs the address of your ${vendor.title} server. Set base_url.`);
      requireHttpUrl(base_url ?? origin, name);
      requireCredential(key, 'api_key', name);
      requireCredential(token, 'api_token', name);
      if (vendor.byCompany) requireDomains(queries, name);
      return {};
    },
    search: {
      ...(worst && { worstUsd: worst.usdPer1k / 1000 }),
      bills: vendor.price.billedAt !== undefined || usdPerCredit !== undefined,
      send: (search, outlet) => outlet.http.send(toHttp(origin, requestFor(search), signed, base_url), outlet),
      read: (reply, { text }, attempt) => readReply(vendor, reply, { mode, query: text, attempt, usdPerCredit }),
    },
    fetch: vendor.extract && fetcherOf(vendor, vendor.extract, spec, signed),
  };
}

/** Makes a vendor something that `use:` can name. */
export function vendorKind(vendor: Vendor): ProviderKind {
  const { use, modes, title, terms, byCompany, tokens } = vendor;
  return {
    use,
    modes,
    facts: { title, terms, byCompany },
    settings: tokens ? { api_token: z.string().optional().describe(`By default, ${tokens[0]}.`) } : {},
    create: (spec, context) => create(vendor, spec, context),
  };
}
