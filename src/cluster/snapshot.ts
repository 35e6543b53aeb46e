import { existsSync } from 'node:fs';
import { z } from 'zod';
import { type Config, checkConfig } from '../config/config.js';
import { type Place, readSource, type Source } from '../config/source.js';
import type { Env } from '../config/variables.js';
import { InputError } from '../core/errors.js';
import { isCredentialName } from '../http/redact.js';

/** Settings as workers get them: variables by name, and the folder that their paths are relative to. */
export const snapshotSchema = z.object({
  settings: z.record(z.string(), z.unknown()),
  folder: z.string(),
  file: z.string().optional(),
});
export type Snapshot = z.output<typeof snapshotSchema>;

export function snapshotOf(config: Config, providers: unknown[]): Snapshot {
  const { store: _, ...settings } = { store: null, ...config.storable, providers };
  if (JSON.stringify(settings).includes('[redacted]')) {
    throw new InputError({
      file: config.file,
      message: 'A key is written out in the settings, and keys never travel to workers.',
      fix: "Write ${NAME} in its place, and set NAME in each worker's environment.",
    });
  }
  return { settings, folder: config.folder, file: config.file };
}

/** A snapshot's settings with this worker's variables. Its files are looked for at the same path, else beside the worker's own settings. */
export function configFrom(
  { settings, folder, file }: Snapshot,
  worker: Pick<Source, 'env' | 'folder'>,
  store: string,
): Config {
  const locate: Source['locate'] = (_, message, fix) => ({ message, fix });
  return checkConfig(
    { file, folder: existsSync(folder) ? folder : worker.folder, raw: settings, env: worker.env, locate },
    { store },
  );
}

/** The process that hands out the work calls nobody, so a key that only the workers have must not stop it. */
export function withoutNeedOfKeys(env: Env): Env {
  return new Proxy(env, {
    get: (own, name) => own[String(name)] ?? (isCredentialName(String(name)) ? 'held-by-the-workers' : undefined),
  });
}

export async function loadDispatchConfig(place: Place): Promise<Config> {
  const source = await readSource(place);
  // With no providers listed, they are found by their keys, so only real ones may count.
  return checkConfig(source.raw.providers ? { ...source, env: withoutNeedOfKeys(source.env) } : source, place);
}
