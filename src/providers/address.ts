import { InputError } from '../core/errors.js';
import { digest } from '../core/json.js';
import { isCredentialName } from '../http/redact.js';

const ORIGIN = /^\w+:\/\/[^/?#]*/;

/** An address's scheme, host and port, as they are written. */
export const originOf = (url: unknown): string | undefined => String(url).match(ORIGIN)?.[0];

/** `base_url` replaces an address's scheme, host and port. A path in it goes before the address's own. */
export function rebase(url: string, baseUrl: string | undefined): string {
  if (baseUrl === undefined) return url;
  const base = baseUrl.replace(/(?<!\/)\/+$/, '');
  const path = url.replace(ORIGIN, '');
  const prefix = base.replace(ORIGIN, '');
  return path.startsWith(`${prefix}/`) || path === prefix ? base + path.slice(prefix.length) : base + path;
}

export function requireHttpUrl(url: string, provider: string): void {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new InputError(
      `The address of provider "${provider}" is not an http(s) URL. Write it in full, such as https://search.example.com/v1.`,
    );
  }
}

/** Whether an address is on this machine, where nobody bills. */
export function isLoopback(url: string): boolean {
  return /^https?:\/\/([^/?#@]*@)?(localhost|127(\.\d+){3}|\[::1\])(:[^/?#@]*)?([/?#]|$)/i.test(url);
}

/** An address as reports show it: no credentials and no parameters. */
export function endpointOf(url: string): string {
  return url.replace(/^(\w+:\/\/)[^/?#]*@/, '$1').replace(/[?#].*$/s, '');
}

/** The same for rows that send one key to one server, which then share a rate limit. Undefined without a key. */
export function rateGroupOf(
  url: string,
  apiKey: string | undefined,
  headers: Record<string, string> = {},
): string | undefined {
  const key = apiKey ?? Object.entries(headers).find(([name]) => isCredentialName(name))?.[1];
  return key && `key ${digest([originOf(url), key.replace(/^bearer +/i, '')], 12)}`;
}

/** Percent-encodes text. A lone surrogate, which no URL can hold, becomes U+FFFD. */
export function encode(text: string): string {
  return encodeURIComponent(Buffer.from(text).toString());
}

/** Adds parameters to an address, replacing those of the same name. A list repeats its name. */
export function withParams(url: string, params: Record<string, unknown>): string {
  const added = Object.entries(params).flatMap(([name, values]) =>
    [values]
      .flat()
      .filter((value) => value !== undefined && value !== null)
      .map((value) => `${encode(name)}=${encode(typeof value === 'object' ? JSON.stringify(value) : String(value))}`),
  );
  if (added.length === 0) return url;
  const [, path, query = ''] = url.match(/^([^?]*)\??(.*)$/s) ?? [];
  const kept = query.split('&').filter((pair) => pair !== '' && !Object.hasOwn(params, pair.replace(/=.*/s, '')));
  return `${path}?${[...kept, ...added].join('&')}`;
}
