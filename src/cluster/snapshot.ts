import { existsSync } from 'node:fs';
import * as z from 'zod';
import type { Config } from '../config/config.js';
import type { Source } from '../config/source.js';
import { InputError } from '../core/errors.js';
import { isObject, type JsonObject } from '../core/json.js';
import { hasAnswerModel, judgeModels } from '../engine/models/models.js';
import { indexEntry } from '../engine/pages/look-up.js';
import { compareSetting } from '../features/compare/index.js';

/** Settings as workers get them: variables by name, and the folder that their paths are relative to. */
const snapshotSchema = z.object({
  settings: z.record(z.string(), z.unknown()),
  folder: z.string(),
  file: z.string().optional(),
});
export type Snapshot = z.output<typeof snapshotSchema>;

/** What was chosen by the keys found here, spelt out, so that a worker with other keys chooses the same. */
function choicesOf(config: Config): JsonObject {
  const { storable, settings, file } = config;
  const found = settings.models ? undefined : judgeModels(config)[0]?.name;
  return {
    ...((file === undefined || (!settings.models && hasAnswerModel(config))) && { models: {} }),
    ...(found && { models: { answer: found, judge: found } }),
    ...(compareSetting(config) === 'auto' && { compare: 'auto' }),
    pages: { look_up_with: indexEntry(config)?.spec.name ?? false, ...(isObject(storable.pages) && storable.pages) },
  };
}

export function snapshotOf(config: Config, providers: JsonObject[]): Snapshot {
  const index = indexEntry(config);
  const leftOut = config.providers.filter((it) => it === index && !providers.some(({ name }) => name === it.spec.name));
  const { store: _, ...settings }: JsonObject = {
    ...config.storable,
    ...choicesOf(config),
    providers: [...providers, ...leftOut.map(({ storable }) => storable)],
  };
  if (JSON.stringify(settings).includes('[redacted]')) {
    throw new InputError({
      file: config.file,
      message: 'A key is written out in the settings, and keys never travel to workers.',
      fix: "Write ${NAME} in its place, and set NAME in each worker's environment.",
    });
  }
  return { settings, folder: config.folder, file: config.file };
}

/** A stored snapshot with this worker's variables. Its files are looked for at the same path, else beside the worker's own settings. */
export function sourceFrom(stored: JsonObject, worker: Pick<Source, 'env' | 'folder'>): Source {
  const { settings, folder, file } = snapshotSchema.parse(stored);
  return {
    file,
    folder: existsSync(folder) ? folder : worker.folder,
    raw: settings,
    env: worker.env,
    locate: (_, message, fix) => ({ message, fix }),
  };
}
