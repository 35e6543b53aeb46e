import { digest } from '../core/json.js';
import type { ProviderRecord } from '../core/run.js';

/** A hash of what in a provider's row changes how its stored trials come out. */
export function readingOf({ name, identity, price, configuration }: ProviderRecord): string {
  return digest({ name, identity, price: price?.usdPer1k, hits: configuration.hits });
}
