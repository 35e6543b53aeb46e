import { readFile } from 'node:fs/promises';
import { InputError, messageOf, onFile } from '../core/errors.js';
import { digest } from '../core/json.js';
import { packagePath } from '../core/package.js';

export interface UserModule {
  /** The default export; or all the exports, if there is none. */
  exported: unknown;
  /** A hash of the file, without what it imports. */
  fingerprint: string;
}

/**
 * Runs a user's JavaScript or TypeScript file, which can import `searchproof` without installing it.
 * The path must come from today's settings, never from a stored run.
 */
export async function loadModule(path: string): Promise<UserModule> {
  const source = await onFile(path, readFile(path));
  const { createJiti } = await import('jiti');
  const jiti = createJiti(path, { fsCache: false, alias: { searchproof: packagePath('dist', 'index.js') } });
  try {
    return { exported: await jiti.import(path, { default: true }), fingerprint: digest(source) };
  } catch (error) {
    throw new InputError({ file: path, message: `This module could not be loaded: ${messageOf(error).trim()}` });
  }
}
