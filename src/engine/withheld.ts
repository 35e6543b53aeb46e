import type { Config } from '../config/config.js';
import { isUnder } from '../core/urls.js';

/** Whether an address lies under `withhold_domains`, so that no provider's row may gain from it. */
export function isWithheld({ settings }: Config, url: string): boolean {
  return settings.withhold_domains.some((domain) => isUnder(url, domain));
}

/** How many of a trial's results were taken out, in a run that withholds any. */
export function withheldMeasure({ settings }: Config, results: number): { withheld_count?: number } {
  return settings.withhold_domains.length > 0 ? { withheld_count: results } : {};
}
