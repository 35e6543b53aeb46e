import { answeredBy, type Config, requireVariables } from '../config/config.js';
import { type ProviderEntry, requireEntry } from '../config/providers.js';
import { configOfRow } from '../config/row-config.js';
import { InputError } from '../core/errors.js';
import { digest } from '../core/json.js';
import type { Query } from '../core/query.js';
import type { ProviderRecord } from '../core/run.js';
import { Redactor } from '../http/redact.js';
import { fetcherOf } from '../providers/fetch/choose.js';
import type { Fetcher, Provider, ProviderSpec } from '../providers/provider.js';
import { answerModel } from './models/models.js';

/** A provider as it takes part in a run. */
export interface RunProvider {
  name: string;
  spec: ProviderSpec;
  api: Provider;
  /** Its own way to read a page, if the row uses one. */
  fetcher?: Fetcher;
  record: ProviderRecord;
  /** False if it can only read what is stored: in a rescore, or when it has left the settings. */
  live: boolean;
}

/** A redactor that knows the settings' secrets and the keys of these providers. */
export function redactorFor(config: Config, providers: readonly Provider[]): Redactor {
  const redactor = new Redactor();
  for (const secret of [
    ...config.secrets,
    ...providers.flatMap(({ key, secondKey }) => [key?.value, secondKey?.value]),
  ])
    redactor.add(secret);
  return redactor;
}

/** The entry that a stored row was made from. */
export function storedEntry({ name, configuration }: ProviderRecord): ProviderEntry {
  return requireEntry(configuration, [], (_, message) => ({ message: `The stored provider "${name}": ${message}` }));
}

/** Gets a provider ready. Given `stored`, it only reads the evidence that this row collected. */
export async function openProvider(
  config: Config,
  entry: ProviderEntry,
  queries: Query[],
  stored?: ProviderRecord,
): Promise<RunProvider> {
  const { kind, spec, storable, asked, path } = entry;
  const live = stored === undefined && !config.replay;
  if (live) requireVariables(config, path);
  const own = configOfRow(config, entry);
  const provider = kind.create(spec, {
    folder: config.folder,
    env: config.env,
    results: own.settings.results,
    reports: answeredBy(config) === 'provider',
    model: live ? () => answerModel(own) : undefined,
    stored,
  });
  const open = async (): Promise<{ fingerprint?: string; fetcher?: Fetcher }> => {
    if (live && !provider.search && config.settings.withhold_domains.length > 0)
      throw new InputError({
        message: `"${spec.name}" searches out of our sight, so domains cannot be withheld from it.`,
        fix: 'Take out this provider, or withhold_domains.',
      });
    const ready = await provider.open?.({ queries, live });
    return { ...ready, fetcher: stored && !stored.fetcher ? undefined : fetcherOf(spec, provider, live) };
  };
  const { fingerprint, fetcher } = await open().catch(async (error: unknown) => {
    await provider.close?.();
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      error.problems.map((problem) => (problem.file ? problem : config.locate(path, problem.message, problem.fix))),
    );
  });
  const record: ProviderRecord = {
    name: spec.name,
    use: kind.use,
    mode: spec.mode ?? null,
    band: spec.band ?? provider.band ?? 'web',
    endpoint: stored?.endpoint ?? redactorFor(config, [provider]).text(provider.endpoint),
    price: spec.usd_per_1k === undefined ? provider.price : { usdPer1k: spec.usd_per_1k, source: 'your settings' },
    identity: stored?.identity ?? digest({ asked, fingerprint }, 16),
    configuration: storable,
    caveats: provider.caveats ?? [],
    ...(fetcher && {
      fetcher: {
        endpoint: stored?.fetcher?.endpoint ?? redactorFor(config, [provider]).text(fetcher.endpoint),
        price: fetcher.price,
      },
    }),
    ...(provider.baseline ? { baseline: true } : {}),
  };
  return { name: spec.name, spec, api: provider, fetcher, record, live };
}

export async function closeProviders(providers: readonly RunProvider[]): Promise<void> {
  await Promise.all(providers.map(({ api }) => api.close?.()));
}

/** Waits for all to open. If one cannot, the others are closed and every cause is reported. */
export async function allOpen(opening: Promise<RunProvider>[]): Promise<RunProvider[]> {
  const results = await Promise.allSettled(opening);
  const opened = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
  const errors = results.flatMap((result): unknown[] => (result.status === 'rejected' ? [result.reason] : []));
  if (errors.length === 0) return opened;
  await closeProviders(opened);
  const problems = errors.flatMap((error) => (error instanceof InputError ? error.problems : []));
  throw (
    errors.find((error) => !(error instanceof InputError)) ??
    new InputError([...new Map(problems.map((it) => [digest(it), it])).values()])
  );
}

export async function withProviders<T>(
  opening: Promise<RunProvider>[],
  work: (providers: RunProvider[]) => Promise<T>,
): Promise<T> {
  const providers = await allOpen(opening);
  try {
    return await work(providers);
  } finally {
    await closeProviders(providers);
  }
}
