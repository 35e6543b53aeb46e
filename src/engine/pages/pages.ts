import type { Page } from '../../core/page.js';
import { perSession, type Session, type Setup } from '../session.js';
import type { Description, Estimate } from '../stage.js';
import { indexEntry, indexOf, openIndex } from './look-up.js';

/** A guess at the share of cited pages that are blocked, for the plan. */
const BLOCKED_SHARE = 0.15;

const fetcherOf = perSession(async (session) => new (await import('./fetch.js')).PageFetcher(session));

/**
 * A page as this run saw it: fetched once, stored, and replayed ever after. A page that cannot be had is a
 * status, never an error. A blocked one is looked up through a search provider, which may cost money, unless
 * `lookUp` is false.
 * @throws Pending when the run is stopped or over budget.
 */
export async function readPage(session: Session, url: string, { lookUp = true } = {}): Promise<Page> {
  const page = await (await fetcherOf(session)).read(url);
  return lookUp && page.status === 'blocked' ? indexOf(session)(page) : page;
}

/** A page that this run has already fetched, else null. It makes no request. */
export async function storedPage(session: Session, url: string): Promise<Page | null> {
  const fetcher = await fetcherOf(session);
  return (await fetcher.isStored(url)) ? fetcher.read(url) : null;
}

/** What a stage that looks up blocked pages adds to its description. @throws InputError if that cannot work. */
export async function describeLookUps({ config, providers, live }: Setup): Promise<Description> {
  const entry = indexEntry(config);
  if (!entry) return {};
  if (live && !providers.some(({ name }) => name === entry.spec.name))
    await (await openIndex(config, entry)).api.close?.();
  return { method: { blocked_pages_looked_up_with: entry.spec.name } };
}

/** The look-ups that reading so many pages is likely to need. */
export function estimateLookUps({ config, live }: Setup, pages: number): Estimate[] {
  const entry = live ? indexEntry(config) : undefined;
  if (!entry) return [];
  const { kind, spec } = entry;
  const { folder, env, settings } = config;
  const provider = kind.create(spec, { folder, env, results: settings.results });
  const per1k = spec.usd_per_1k ?? provider.price?.usdPer1k;
  const calls = pages * BLOCKED_SHARE;
  const usd = per1k === undefined ? null : (calls * per1k) / 1000;
  const priceFix = `Set usd_per_1k on provider "${spec.name}" (0 if it is free).`;
  return [{ target: spec.name, purpose: 'page', calls, usd, worstUsd: usd, mayCharge: provider.mayCharge, priceFix }];
}

/** Whether the run reads the pages behind its hits. */
export function readsPages({ config }: Setup): boolean {
  return config.settings.pages.read_hits;
}
