import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { codeOf, fileError, InputError, onFile } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';

export const CHUNK = 1 << 20;
const HELD_WHILE_MEASURING = 64 * CHUNK;

export const tooLarge = (file: string, unpacked: boolean): InputError =>
  new InputError({
    file,
    message: `The file ${unpacked ? 'unpacks to more' : 'is larger'} than the limit of 500 MB.`,
    fix: 'Split it. "searchproof queries sample" draws from a log of any size.',
  });

export const tooManyRows = (file: string): InputError =>
  new InputError({
    file,
    message: 'The file has more than the limit of 1,000,000 rows.',
    fix: 'Split it. "searchproof queries sample" draws from a log of any size.',
  });

export function refuseLargeYaml(file: string, bytes: number): void {
  if (bytes <= LIMITS.yamlBytes) return;
  const fix = 'Save the rows as JSONL or CSV, which may have 500 MB.';
  throw new InputError({ file, message: 'The file is larger than the limit of 10 MB for YAML.', fix });
}

/** Whether a mark that stands once in each row occurs more often than the limit on rows allows. */
export function exceedsRows(bytes: Buffer, mark: string): boolean {
  const needle = Buffer.from(mark);
  let rows = 0;
  for (let at = bytes.indexOf(needle); at >= 0; at = bytes.indexOf(needle, at + 1))
    if (++rows > LIMITS.rows + 1) return true;
  return false;
}

function refusal(file: string, error: unknown): InputError {
  if (error instanceof InputError) return error;
  if (!codeOf(error)?.startsWith('Z_')) return fileError(file, error);
  return new InputError({ file, message: 'This gzip file is damaged or cut short.', fix: 'Fetch or pack it again.' });
}

export async function* startingWith<T>(first: T, rest: AsyncIterable<T>): AsyncGenerator<T> {
  yield first;
  yield* rest;
}

/** The bytes of a file or a pipe, unpacked if they are gzip. */
export async function* streamBytes(file: string, seen = { gzip: false }): AsyncGenerator<Buffer> {
  const source = createReadStream(file, { highWaterMark: CHUNK });
  try {
    const chunks: AsyncIterableIterator<Buffer> = source[Symbol.asyncIterator]();
    const first = await chunks.next();
    if (first.done) return;
    const all = startingWith(first.value, chunks);
    seen.gzip = first.value[0] === 0x1f && first.value[1] === 0x8b;
    // A failure of either stream surfaces in the iteration, so the callback has nothing to do.
    yield* seen.gzip ? pipeline(Readable.from(all), createGunzip({ chunkSize: CHUNK }), () => {}) : all;
  } catch (error) {
    throw refusal(file, error);
  } finally {
    source.destroy();
  }
}

/** Joins chunks, up to the limit on a file's size. */
export async function gather(file: string, chunks: AsyncIterable<Buffer>): Promise<Buffer> {
  const held: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > LIMITS.fileBytes) throw tooLarge(file, false);
    held.push(chunk);
  }
  return Buffer.concat(held);
}

/** A whole file, unpacked. Large gzip content is measured before it is held, so a refusal takes little memory. */
export async function readBytes(file: string): Promise<Buffer> {
  const found = await onFile(file, stat(file));
  if (found.size > LIMITS.fileBytes) throw tooLarge(file, false);
  if (/\.ya?ml(\.gz)?$/i.test(file)) refuseLargeYaml(file, found.size);
  const seen = { gzip: false };
  let held: Buffer[] | null = [];
  let size = 0;
  for await (const chunk of streamBytes(file, seen)) {
    size += chunk.length;
    if (size > LIMITS.fileBytes) throw tooLarge(file, seen.gzip);
    if (seen.gzip && found.isFile() && size > HELD_WHILE_MEASURING) held = null;
    held?.push(chunk);
  }
  return held ? Buffer.concat(held) : gather(file, streamBytes(file));
}
