import type { Config } from '../../config/config.js';
import { type ProviderEntry, requireEntry } from '../../config/providers.js';
import { InputError, Pending } from '../../core/errors.js';
import { RUN_SCOPE } from '../../core/exchange.js';
import { digest, isObject } from '../../core/json.js';
import type { Page } from '../../core/page.js';
import { pageKey } from '../../core/urls.js';
import { openProvider, type RunProvider } from '../providers.js';
import { searchCall } from '../search.js';
import { perSession } from '../session.js';

const DEFAULT = { use: 'tavily', key: 'TAVILY_API_KEY' };

/** The provider that is asked about blocked pages, if any. @throws InputError if the setting names none. */
export function indexEntry(config: Config): ProviderEntry | undefined {
  const { providers, settings, storable, env, locate } = config;
  const chosen = settings.pages.look_up_with;
  if (chosen === false) return undefined;
  const listed = providers.find(({ spec }) =>
    chosen === undefined ? spec.use === DEFAULT.use && (spec.api_key || env[DEFAULT.key]) : spec.name === chosen,
  );
  if (listed || (chosen === undefined && !env[DEFAULT.key])) return listed;
  const value = chosen ?? DEFAULT.use;
  const written = (isObject(storable.pages) && storable.pages.look_up_with) || value;
  return requireEntry(value, ['pages', 'look_up_with'], locate, written);
}

/** Gets that provider ready. @throws InputError if it cannot search. */
export async function openIndex(config: Config, entry: ProviderEntry): Promise<RunProvider> {
  const provider = await openProvider(config, entry, []);
  if (provider.api.search) return provider;
  throw new InputError(config.locate(['pages', 'look_up_with'], `"${provider.name}" cannot search.`));
}

/** Asks a search provider for a blocked page's URL, and makes it `indexed` if that same URL comes back. */
export const indexOf = perSession((session) => {
  const entry = indexEntry(session.config);
  const warned = new Set<string>();
  let opening: Promise<RunProvider> | undefined;
  const open = async (wanted: ProviderEntry): Promise<RunProvider> => {
    const inRun = session.providers.find(({ name, spec }) => name === wanted.spec.name && spec.use === wanted.spec.use);
    if (inRun) return inRun;
    const provider = await openIndex(session.config, wanted);
    session.redactor.add(provider.api.key?.value);
    session.onClose(async () => provider.api.close?.());
    return provider;
  };

  return async (page: Page): Promise<Page> => {
    if (!entry) return page;
    opening ??= open(entry);
    const provider = await opening;
    const { name } = provider;
    const noted = (note: string): Page => ({ ...page, reason: `${page.reason} ${note}` });
    // A sign-in page that the link led to is not the page that was cited.
    const known = new Set([page.url, ...(page.httpStatus === 200 ? [] : [page.finalUrl])].map(pageKey));
    const text = Object.assign(new URL(page.url), { username: '', password: '', hash: '' }).href;
    const step = `index ${digest([name, pageKey(text)])}`;
    const search = searchCall(session, provider, { id: '', query: text }, text, step);
    try {
      const { reading } = await session.ledger.call(RUN_SCOPE, {
        ...search,
        purpose: 'page',
        replayOnly: !session.live || !provider.live,
      });
      if (!reading.ok) return noted(`The look-up through ${name} failed: ${reading.failure.message}`);
      const hit = reading.value.hits.find(({ url }) => known.has(pageKey(url)));
      if (!hit) return noted(`${name} does not find it.`);
      return { ...noted(`${name} finds it.`), status: 'indexed', title: hit.title, text: hit.text };
    } catch (error) {
      if (!(error instanceof Pending) || error.reason === 'interrupted' || error.reason === 'budget') throw error;
      if (error.reason === 'not_collected' || warned.has(error.reason)) return page;
      warned.add(error.reason);
      await session.warn({ code: 'look_up_failed', message: `Blocked pages were not looked up. ${error.message}` });
      return page;
    }
  };
});
