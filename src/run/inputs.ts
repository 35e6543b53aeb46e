import { resolve } from 'node:path';
import { type Config, requireVariables } from '../config/config.js';
import type { ProviderEntry } from '../config/providers.js';
import { InputError } from '../core/errors.js';
import { suggest } from '../core/suggest.js';

/** The query file: the one named, else the one in the settings. */
export function queryFile(config: Config, named: string | undefined): string | undefined {
  if (named !== undefined || config.settings.queries === undefined) return named;
  requireVariables(config, ['queries']);
  return resolve(config.folder, config.settings.queries);
}

/** The providers in the settings, or those of them that `only` names. */
export function chosenProviders({ providers }: Config, only: string[] = []): ProviderEntry[] {
  const names = providers.map(({ spec }) => spec.name);
  const wanted = only.flatMap((name) => (names.includes(name) ? name : name.split(',')));
  const unknown = wanted.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new InputError(`--only ${unknown}: there is no such provider. ${suggest(unknown, names)}`);
  return wanted.length > 0 ? providers.filter(({ spec }) => wanted.includes(spec.name)) : providers;
}
