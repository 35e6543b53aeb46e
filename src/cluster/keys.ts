import type { Config } from '../config/config.js';
import { chosenProviders } from '../config/inputs.js';
import { rowSchema } from '../config/row-settings.js';
import type { Place, Source } from '../config/source.js';
import { expand } from '../config/variables.js';
import { indexEntry } from '../engine/pages/look-up.js';
import { VENDORS } from '../models/vendors.js';
import { checkConfig } from '../protocols/composed.js';

const standIn = (name: string): string => `held-by-the-workers-${name}`;

function withStandIns(source: Source, names: string[]): Source {
  const unset = names.filter((name) => !source.env[name]?.trim());
  return { ...source, env: { ...source.env, ...Object.fromEntries(unset.map((name) => [name, standIn(name)])) } };
}

/** The variables that the settings name as `${NAME}`, that are not set here, and whose values would be secrets. */
function namedKeys(source: Source): string[] {
  const names = expand(source.raw, source.env).missing.flatMap(({ name, path }) => (path[0] === 'store' ? [] : name));
  const { secrets } = expand(source.raw, withStandIns(source, names).env);
  return names.filter((name) => secrets.includes(standIn(name)));
}

/** The variables in which the chosen vendors and models look for their keys. */
function usualKeys(config: Config, only: string[]): string[] {
  const { folder, env, settings } = config;
  const { results, models } = settings;
  const entries = [only.length > 0 ? chosenProviders(config, only) : config.providers, indexEntry(config) ?? []].flat();
  const ofProviders = entries.flatMap(({ kind, spec }) => {
    const { key, secondKey } = kind.create(spec, { folder, env, results });
    return [key, secondKey].flatMap((needed) => (needed && !needed.value ? needed.variable : []));
  });
  const ofRows = entries.flatMap(({ spec }) => rowSchema.parse(spec).answer_model ?? []);
  const ofModels = [models?.answer ?? [], models?.judge ?? [], ofRows]
    .flat()
    .flatMap(({ use }) => VENDORS[use].keyVariables);
  return [...ofProviders, ...ofModels];
}

/**
 * The process that hands out the work calls nobody, so a key that only the workers have must not stop it.
 * Only keys that the settings call for get a stand-in: any other would switch on a vendor or a model unasked.
 */
export function configWithoutKeys(source: Source, place: Place, only: string[] = []): Config {
  const named = withStandIns(source, namedKeys(source));
  return checkConfig(withStandIns(named, usualKeys(checkConfig(named, place), only)), place);
}
