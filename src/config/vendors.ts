import { InputError } from '../core/errors.js';
import { suggest } from '../core/suggest.js';
import { PROVIDER_KINDS } from '../providers/kinds.js';
import type { Config } from './config.js';

/** One vendor, as `providers --json` prints it. */
export interface VendorListing {
  use: string;
  title: string;
  does: 'search' | 'company events' | 'research';
  band: string;
  /** The variables that it needs. */
  keys: { variable: string; found: boolean }[];
  rate_per_second: number | null;
  /** The first is the default. A vendor without modes has one entry, whose `mode` is null. */
  modes: {
    mode: string | null;
    endpoint: string;
    price: { usd_per_1k: number; source: string; date: string | null } | null;
  }[];
  terms: string | null;
  caveats: string[];
}

/** The built-in vendors, or those named, priced for the settings' result count. It makes no call, and shows no key's value. */
export function listVendors({ folder, env, settings: { results } }: Config, names: string[] = []): VendorListing[] {
  const uses = PROVIDER_KINDS.flatMap(({ use, facts }) => (facts ? use : []));
  const unknown = names.find((name) => !uses.includes(name));
  if (unknown !== undefined) throw new InputError(`There is no vendor "${unknown}". ${suggest(unknown, uses)}`);
  return PROVIDER_KINDS.flatMap(({ use, facts, modes, create }): VendorListing[] => {
    if (!facts || (names.length > 0 && !names.includes(use))) return [];
    const inMode = (mode: string | undefined) => create({ name: use, use, mode }, { folder, env, results });
    const { search, band = 'web', key, secondKey, ratePerSecond, caveats = [] } = inMode(modes[0]);
    return [
      {
        use,
        title: facts.title,
        does: facts.byCompany ? 'company events' : search ? 'search' : 'research',
        band,
        keys: [key, secondKey].flatMap((it) => (it ? { variable: it.variable, found: Boolean(it.value) } : [])),
        rate_per_second: ratePerSecond ?? null,
        modes: (modes.length > 0 ? modes : [undefined]).map((mode) => {
          const { endpoint, price } = inMode(mode);
          const listed = price && { usd_per_1k: price.usdPer1k, source: price.source, date: price.date ?? null };
          return { mode: mode ?? null, endpoint, price: listed };
        }),
        terms: facts.terms ?? null,
        caveats,
      },
    ];
  });
}
