import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { type Config, requireVariables } from '../../config/config.js';
import { InputError, onFile } from '../../core/errors.js';
import type { Stage } from '../../engine/stage.js';
import { guidelinesVersion } from './labels.js';

/** The text of the user's guidelines, if there are any. Line ends and outer space are no part of it. */
export async function readGuidelines(config: Config): Promise<string | undefined> {
  const file = config.settings.guidelines;
  if (file === undefined) return undefined;
  requireVariables(config, ['guidelines']);
  const content = await onFile(file, readFile(resolve(config.folder, file), 'utf8'));
  const text = content.replaceAll('\r\n', '\n').trim();
  if (text === '' || text.includes('\0'))
    throw new InputError({
      file,
      message: 'The guidelines are empty, or are not plain text.',
      fix: 'Save them as UTF-8 text.',
    });
  return text;
}

/** Records the guidelines with the scoring, so that a change starts a new series. */
export const guidelines: Stage = {
  async describe({ config }) {
    const text = await readGuidelines(config);
    if (text === undefined) return {};
    const texts = { guidelines: text };
    return { method: { guidelines: `version ${guidelinesVersion({ texts })}` }, texts };
  },
};
