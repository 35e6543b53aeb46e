import { readFile, stat } from 'node:fs/promises';
import { fileError, InputError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';

/** A text file's content, without its byte-order mark. */
export async function readText(file: string): Promise<string> {
  const refuse = (error: unknown): never => {
    throw fileError(file, error);
  };
  const { size } = await stat(file).catch(refuse);
  if (size > LIMITS.fileBytes)
    throw new InputError({ file, message: 'The file is larger than 500 MB.', fix: 'Split it.' });
  const bytes = await readFile(file).catch(refuse);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new InputError({ file, message: 'The file is not UTF-8 text.', fix: 'Save it as UTF-8.' });
  }
}
