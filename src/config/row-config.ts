import { memo } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { digest } from '../core/json.js';
import type { ProviderRecord } from '../core/run.js';
import type { ProviderSpec } from '../providers/provider.js';
import { type Config, perConfig, requireVariables } from './config.js';
import { checked, laidOver } from './issues.js';
import { type ModelEntry, modelEntry } from './models.js';
import { ROW_SETTINGS, rowSchema, withoutModelTerms } from './row-settings.js';
import { settingsSchema } from './schema.js';

const rowConfigs = perConfig(() => new Map<string, Config>());

/** A stored row never says where to send a key, since it may have come from a bundle. Today's settings do. */
function modelOf(config: Config, spec: ProviderSpec, stored: ModelEntry): ModelEntry {
  if (config.replay) return checked(modelEntry, config.replay.models[spec.name], 'answer_model');
  const today = config.providers.find((entry) => entry.spec.name === spec.name);
  const asked = (model: unknown): string =>
    digest(withoutModelTerms({ answer_model: modelEntry.safeParse(model).data }));
  if (!today || (today.spec !== spec && asked(today.storable.answer_model) !== asked(stored)))
    throw new InputError(
      `"${spec.name}" answered with its own ${stored.use}:${stored.model}, and the settings no longer say so. Restore that row.`,
    );
  requireVariables(config, today.path);
  return modelEntry.parse(today.spec.answer_model);
}

/** The settings as one row has them: the run's, under its own. */
export function configOfRow(config: Config, { spec }: { spec: ProviderSpec }): Config {
  const names = ROW_SETTINGS.filter((name) => spec[name] !== undefined);
  if (names.length === 0) return config;
  return memo(rowConfigs(config), digest([spec.name, names.map((name) => spec[name])]), () => {
    const { answer_model: model, ...own } = rowSchema.parse(spec);
    const path = config.providers.find((entry) => entry.spec.name === spec.name)?.path ?? [];
    const locate: Config['locate'] = (_, message, fix) => config.locate(path, message, fix);
    const all = checked(settingsSchema(config.registry), laidOver({}, own), 'providers', locate);
    const values = Object.entries(all).filter(([name]) => name in own);
    const settings = { ...config.settings, ...Object.fromEntries(values) };
    return { ...config, settings, rowModel: model && { entry: () => modelOf(config, spec, model), path } };
  });
}

/** K, where rows may ask for different numbers of results: the most that any does. */
export function depthOf(results: number, rows: readonly Pick<ProviderRecord, 'configuration'>[]): number {
  return Math.max(1, ...rows.map(({ configuration }) => Number(configuration.results ?? results)));
}
