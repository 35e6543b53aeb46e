import { resolve } from 'node:path';
import type * as z from 'zod';
import { oncePer } from '../core/collections.js';
import { InputError, type Problem } from '../core/errors.js';
import { isObject, type JsonObject } from '../core/json.js';
import type { Scoring, Tuning } from '../core/run.js';
import type { Qrels } from '../providers/trec.js';
import { DEFAULT_DECISION, type Decision, decisionSchema, decisionWith } from './decision.js';
import { readSetups } from './grid.js';
import { check, checked, type Path } from './issues.js';
import type { ModelEntry } from './models.js';
import type { ProviderEntry } from './providers.js';
import type { AnsweredBy, Registry } from './registry.js';
import { DEFAULT_STORE, type Settings, settingsSchema } from './schema.js';
import { type Place, readSource, type Source } from './source.js';
import { type Expansion, expand } from './variables.js';

export interface Config extends Omit<Source, 'raw'> {
  registry: Registry;
  settings: Settings;
  providers: ProviderEntry[];
  /** The settings as written, with no secret in them. */
  storable: JsonObject;
  /** A path or a URL. */
  store: string;
  secrets: string[];
  /** Variables that are named but not set. They matter only to the command that uses their setting. */
  missing: Expansion['missing'];
  /** Set while an unfinished scoring goes on: the prompts that it began with. */
  begunWith?: Pick<Scoring, 'method' | 'texts'>;
  /** Set while `verify` works a stored scoring out again. Then nothing is sent or started, and these stand in for files. */
  replay?: { texts: Record<string, string>; models: JsonObject; qrels: Qrels; scoredAt: number };
  /** Set in a run of `tune`. */
  tuning?: Tuning;
  /** Set in the settings of a row that has its own answering model. */
  rowModel?: { entry(): ModelEntry; path: Path };
}

/** @throws InputError if a setting under `path` names a variable that is not set. */
export function requireVariables({ missing, locate }: Pick<Config, 'missing' | 'locate'>, ...paths: Path[]): void {
  const needed = missing.filter(({ path }) => paths.some((prefix) => prefix.every((step, at) => path[at] === step)));
  if (needed.length === 0) return;
  throw new InputError(
    needed.map(({ name, path }) =>
      locate(path, `The variable ${name} is not set.`, 'Export it, or put it in a .env file beside the settings.'),
    ),
  );
}

const storeAt = (folder: string, store: string): string => (/^\w+:\/\//.test(store) ? store : resolve(folder, store));

function storeOf(place: Place, { raw, env, folder, locate }: Source): string {
  const { value, missing } = expand({ store: place.store ?? raw.store ?? DEFAULT_STORE }, env);
  requireVariables({ missing, locate }, ['store']);
  const store = isObject(value) ? String(value.store) : DEFAULT_STORE;
  return storeAt(place.store === undefined ? folder : '.', store);
}

/** Where the store is, for commands that need nothing else of the settings. */
export async function findStore(place: Place): Promise<string> {
  return place.store === undefined ? storeOf(place, await readSource(place)) : storeAt('.', place.store);
}

/** One group of the settings, for commands that need nothing else of them. Undefined if it is not set. */
export async function findSetting<T>(place: Place, name: string, schema: z.ZodType<T>): Promise<T | undefined> {
  const { raw, env, locate } = await readSource(place);
  const { value, missing } = expand({ [name]: raw[name] }, env);
  requireVariables({ missing, locate }, [name]);
  return isObject(value) && value[name] !== undefined ? checked(schema, value[name], name, locate) : undefined;
}

/** The `decision` settings under the values that are `given`. */
export async function findDecision(place: Place, given?: object): Promise<Decision> {
  return decisionWith((await findSetting(place, 'decision', decisionSchema)) ?? DEFAULT_DECISION, given);
}

function entryAt(settings: unknown, index: number): unknown {
  return isObject(settings) && Array.isArray(settings.providers) ? settings.providers[index] : undefined;
}

/** @throws InputError that lists every mistake, each with its line. */
export function checkSettings(registry: Registry, source: Source, place: Place): Config {
  const { raw, ...rest } = source;
  const { value, storable, secretless, secrets, missing } = expand(raw, source.env);
  const problems: Problem[] = [];
  const settings = check(settingsSchema(registry), value, [], source.locate, problems);
  const providers: ProviderEntry[] = [];
  for (const index of Array.isArray(raw.providers) ? raw.providers.keys() : []) {
    const forms = {
      value: entryAt(value, index),
      storable: entryAt(storable, index),
      secretless: entryAt(secretless, index),
    };
    const setups = readSetups(forms, ['providers', index], source.locate, problems);
    const twin = setups.find((setup) => providers.some(({ spec }) => spec.name === setup.spec.name));
    if (twin)
      problems.push(
        source.locate(twin.path, `Two providers are called "${twin.spec.name}".`, 'Give each its own "name".'),
      );
    providers.push(...setups);
  }
  if (!settings || problems.length > 0) throw new InputError(problems.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)));
  return {
    ...rest,
    registry,
    settings,
    providers,
    storable: isObject(storable) ? storable : {},
    store: storeOf(place, source),
    secrets,
    missing,
  };
}

/** Who answers under the protocol that the settings name, if they name one. */
export function answeredBy({ registry, settings }: Config): AnsweredBy | undefined {
  return settings.protocol && registry.protocols[settings.protocol].answeredBy;
}

/** A value that is made once for each loading of the settings. */
export const perConfig: <T>(create: (config: Config) => T) => (config: Config) => T = oncePer;
