import { InputError } from '../../core/errors.js';
import type { Fetcher, Provider, ProviderSpec } from '../provider.js';
import { endpointFetcher } from './endpoint.js';

/** The row's own way to read a page, at the user's price; undefined for our page reader. @throws InputError if it could not work. */
export function fetcherOf(spec: ProviderSpec, provider: Provider, live: boolean): Fetcher | undefined {
  if (spec.fetch === 'direct' || provider.baseline) return undefined;
  const { url, usd_per_1k: usdPer1k, params: _, ...request } = spec.fetch ?? {};
  const fetcher = url === undefined ? provider.fetch : endpointFetcher(spec, { ...spec.fetch, url }, live);
  if (spec.fetch && (!fetcher || (url === undefined && Object.keys(request).length > 0)))
    throw new InputError({
      message: `The "fetch" of provider "${spec.name}" has no "url".`,
      fix: 'Give the address of the endpoint that reads a page, or write "fetch: direct".',
    });
  return fetcher && usdPer1k !== undefined
    ? { ...fetcher, price: { usdPer1k, source: 'your settings' }, worstUsd: undefined }
    : fetcher;
}
