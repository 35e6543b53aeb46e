import { existsSync, statSync } from 'node:fs';
import { type FileHandle, mkdir, open } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { blamingFile } from '../../../core/errors.js';
import type { RunData } from '../../../report/data.js';
import { trecTopics } from './trec.js';

/** A folder that exists, or a new path that ends in a slash or has no extension. */
export function namesFolder(path: string): boolean {
  if (path === '-') return false;
  return existsSync(path) ? statSync(path).isDirectory() : /[\\/]$/.test(path) || extname(path) === '';
}

/** Every provider's run in one stream, told apart by the tag. */
export async function* trecRuns(data: RunData): AsyncGenerator<string> {
  for await (const { runs } of trecTopics(data)) yield* runs.values();
}

/** Writes a run file for each provider, and the grades as qrels. Gives the files' paths. */
export async function writeTrecFolder(data: RunData, folder: string): Promise<string[]> {
  const files = new Map<string, { path: string; handle: FileHandle }>();
  const append = async (name: string, text: string): Promise<void> => {
    let file = files.get(name);
    if (!file) {
      const safe = name.replace(/[^\p{L}\p{N}._-]/gu, '-');
      const taken = [...files.values()].some(({ path }) => path.toLowerCase() === join(folder, safe).toLowerCase());
      const path = join(folder, taken ? `${files.size}-${safe}` : safe);
      file = { path, handle: await open(path, 'w') };
      files.set(name, file);
    }
    await file.handle.appendFile(text);
  };
  try {
    await mkdir(folder, { recursive: true });
    for await (const { runs, qrels } of trecTopics(data)) {
      for (const [tag, lines] of runs) await append(`${tag}.run`, lines);
      if (qrels !== '') await append('qrels.txt', qrels);
    }
  } catch (error) {
    throw blamingFile(folder, error);
  } finally {
    await Promise.all([...files.values()].map(({ handle }) => handle.close()));
  }
  return [...files.values()].map(({ path }) => path);
}
