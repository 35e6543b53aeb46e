import { resolve } from 'node:path';
import { InputError, type Problem } from '../core/errors.js';
import type { Query } from '../core/query.js';
import { suggest } from '../core/suggest.js';
import { domainOf } from '../providers/vendors/events.js';
import { answeredBy, type Config, requireVariables } from './config.js';
import { type ProviderEntry, readProviderEntry } from './providers.js';
import { listVendors } from './vendors.js';

/** The query file: the one named, else the one in the settings. */
export function queryFile(config: Config, named: string | undefined): string | undefined {
  if (named !== undefined || config.settings.queries === undefined) return named;
  requireVariables(config, ['queries']);
  return resolve(config.folder, config.settings.queries);
}

/** The entries that these names would be as lines under `providers`, such as `tavily` or `parallel:turbo`. */
function entriesNamed(names: string[]): ProviderEntry[] {
  const problems: Problem[] = [];
  const entries = [...new Set(names)].flatMap((name) => {
    const forms = { value: name, storable: name, secretless: name };
    return readProviderEntry(forms, ['providers', name], (_, message, fix) => ({ message, fix }), problems) ?? [];
  });
  if (problems.length > 0) throw new InputError(problems);
  return entries;
}

/** The search vendors whose keys are set. One that looks up by company takes part only if every row names one. */
function vendorsFound(config: Config, queries: readonly Query[]): string[] {
  const haveDomains = queries.length > 0 && queries.every(domainOf);
  return listVendors(config)
    .filter(({ does, keys }) => keys.length > 0 && (does === 'search' || (does === 'company events' && haveDomains)))
    .filter(({ keys }) => keys.every(({ found }) => found))
    .map(({ use }) => use);
}

function listedProviders({ providers }: Config, only: string[]): ProviderEntry[] {
  const namesOf = ({ spec, tried }: ProviderEntry): string[] => [spec.name, ...(tried ? [tried.row] : [])];
  const names = [...new Set(providers.flatMap(namesOf))];
  const wanted = only.flatMap((name) => (names.includes(name) ? name : name.split(',')));
  const unknown = wanted.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new InputError(`The settings have no provider "${unknown}". ${suggest(unknown, names)}`);
  return wanted.length > 0
    ? providers.filter((entry) => namesOf(entry).some((name) => wanted.includes(name)))
    : providers;
}

function noProviders(config: Config): InputError {
  const variables = listVendors(config).flatMap(({ does, keys }) => (does === 'search' && keys[0]?.variable) || []);
  return new InputError([
    { message: "There are no providers: the settings list none, and no search vendor's key was found." },
    { message: `Export one of these, or put it in a .env file: ${variables.join(', ')}.` },
    { message: 'Or run "searchproof init" and list your own. "searchproof demo" and "--only wikipedia" need no key.' },
  ]);
}

/**
 * The providers in the settings, or those of them that `only` names. If the settings list none,
 * the vendors that `only` names, or else every search vendor whose key is found.
 */
export function chosenProviders(config: Config, only: string[] = [], queries: readonly Query[] = []): ProviderEntry[] {
  if (config.providers.length > 0) return listedProviders(config, only);
  if (only.length > 0) return entriesNamed(only.flatMap((name) => name.split(',')));
  if (answeredBy(config) === 'provider')
    throw new InputError('Research is never bought unasked. List its providers under "providers" in searchproof.yaml.');
  const found = vendorsFound(config, queries);
  if (found.length === 0) throw noProviders(config);
  return entriesNamed(found);
}

/** The same for a stored run, which has the providers `held`. A key that happens to be set adds no vendor to it. */
export function continuedProviders(
  config: Config,
  only: string[] | undefined,
  queries: readonly Query[],
  held: readonly { name: string; configuration: object }[],
): ProviderEntry[] {
  if (config.providers.length > 0 || only?.length) return chosenProviders(config, only, queries);
  const found = vendorsFound(config, queries);
  const isPlain = (configuration: object): boolean =>
    Object.keys(configuration).every((key) => ['name', 'use', 'mode'].includes(key));
  return entriesNamed(
    held.flatMap(({ name, configuration }) =>
      isPlain(configuration) && found.includes(name.replace(/:.*/, '')) ? name : [],
    ),
  );
}
