import { isUtf8 } from 'node:buffer';
import { getBOMEncoding, legacyHookDecode, TextDecoder } from '@exodus/bytes/encoding-lite.js';
import { InputError } from '../core/errors.js';
import { readBytes } from './bytes.js';

/** What UTF-8, and the code pages of other scripts, look like when they are read as Windows-1252. */
const GARBLED = /[ÂÃ][\xa0-\xbf]|â€|[\x81\x8d\x8f\x90\x9d]|(?!(.)\1)[\xa1-\xaa\xac-\xba\xbc-\xff]{5}/;

function checked(file: string, text: string, isGarbled = false): string {
  // Without its mark, UTF-16 shows as text with a NUL after each letter. So does UTF-32.
  if (!isGarbled && !/^\0*(?:[^\0]\0+){3}/.test(text)) return text;
  const message = 'The encoding is mixed, or is not UTF-8, Windows-1252, or UTF-16 with a byte-order mark.';
  throw new InputError({ file, message, fix: 'Save it as UTF-8.' });
}

function textOf(file: string, bytes: Buffer, notes?: Set<string>): string {
  const isLegacy = !isUtf8(bytes) && !getBOMEncoding(bytes);
  if (isLegacy) notes?.add('The file is not UTF-8, and was read as Windows-1252.');
  const text = legacyHookDecode(bytes, isLegacy ? 'windows-1252' : 'utf-8');
  return checked(file, text, isLegacy ? GARBLED.test(text) : !isUtf8(bytes) && text.includes('\ufffd'));
}

/** Bytes as text, a piece at a time, without a byte-order mark. */
export async function* decode(file: string, chunks: AsyncIterable<Buffer>, notes: Set<string>): AsyncGenerator<string> {
  let wide: InstanceType<typeof TextDecoder> | undefined;
  let held: Buffer | undefined;
  for await (const chunk of chunks) {
    const marked = held ? null : getBOMEncoding(chunk);
    if (marked?.startsWith('utf-16')) wide = new TextDecoder(marked);
    const bytes = held?.length ? Buffer.concat([held, chunk]) : chunk;
    // A piece that ends with an ASCII byte cuts no character in two.
    const end = wide ? bytes.length : bytes.findLastIndex((byte) => byte < 0x80) + 1;
    held = bytes.subarray(end);
    yield wide ? checked(file, wide.decode(bytes, { stream: true })) : textOf(file, bytes.subarray(0, end), notes);
  }
  if (held?.length) yield textOf(file, held, notes);
}

/** A text file's content, gzipped or not, without its byte-order mark. */
export const readText = async (file: string): Promise<string> => textOf(file, await readBytes(file));
