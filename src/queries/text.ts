import { isUtf8 } from 'node:buffer';
import { InputError } from '../core/errors.js';
import { readBytes } from './bytes.js';

const MARKS: [hex: string, encoding: string][] = [
  ['fffe0000', 'utf-32le'],
  ['0000feff', 'utf-32be'],
  ['fffe', 'utf-16le'],
  ['feff', 'utf-16be'],
];

/** UTF-16 or UTF-32, known by its mark or by the zero halves of its ASCII characters. */
function wideEncoding(bytes: Buffer): string | undefined {
  const start = bytes.toString('hex', 0, 4);
  const marked = MARKS.find(([mark]) => start.startsWith(mark));
  if (marked) return marked[1];
  const head = bytes.subarray(0, 2000);
  if (!head.includes(0)) return undefined;
  const zeros = (side: number): number => head.filter((byte, at) => byte === 0 && at % 2 === side).length;
  const [even, odd] = [zeros(0), zeros(1)];
  if (Math.max(even, odd) < Math.max(3, head.length / 20) || Math.min(even, odd) * 4 > Math.max(even, odd))
    return undefined;
  return odd > even ? 'utf-16le' : 'utf-16be';
}

/** Western text has its accents among ASCII letters. Cyrillic, Greek and East Asian code pages give long runs of high bytes. */
function isWestern(latin1: string): boolean {
  const runs = latin1.match(/[\x80-\xff]+/g) ?? [];
  const long = runs.filter(
    (run) => run.length > 3 && new Set(run.replace(/[\x85\x91-\x97\xa0\xab\xbb]/g, '')).size > 2,
  );
  return long.join('').length * 2 <= runs.join('').length && !/[\x81\x8d\x8f\x90\x9d]/.test(latin1);
}

/** Line by line, since files that were joined or edited can mix UTF-8 with Windows-1252. */
async function decodeNarrow(file: string, bytes: Buffer, notes: Set<string>): Promise<string> {
  if (isUtf8(bytes)) return bytes.toString();
  const { default: iconv } = await import('iconv-lite');
  const fix = 'Save it as UTF-8.';
  const legacy: string[] = [];
  const lines = bytes
    .toString('latin1')
    .split('\n')
    .map((latin1, index) => {
      const line = Buffer.from(latin1, 'latin1');
      if (isUtf8(line)) return line.toString();
      legacy.push(latin1);
      if (/[\xc2\xc3][\x80-\xbf]|\xe2\x80[\x90-\xa6]/.test(latin1) && !/[A-Z]\xc3[\x92-\x94]/.test(latin1))
        throw new InputError({
          file,
          line: index + 1,
          message: 'This line has damaged text or an unknown encoding.',
          fix,
        });
      return iconv.decode(line, 'windows-1252');
    });
  if (!isWestern(legacy.join('\n')))
    throw new InputError({ file, message: 'The encoding is not UTF-8, UTF-16 or Windows-1252.', fix });
  notes.add('The file is not UTF-8, and was read as Windows-1252.');
  return lines.join('\n');
}

/** Bytes as text, a piece at a time, without a byte-order mark. */
export async function* decode(
  file: string,
  chunks: Iterable<Buffer> | AsyncIterable<Buffer>,
  notes = new Set<string>(),
): AsyncGenerator<string> {
  let wide: { write(bytes: Buffer): string } | undefined;
  let held: Buffer | undefined;
  for await (const chunk of chunks) {
    const encoding = held ? undefined : wideEncoding(chunk);
    if (encoding) wide = (await import('iconv-lite')).default.getDecoder(encoding);
    const bytes = held?.length ? Buffer.concat([held, chunk]) : chunk;
    const start = !held && bytes.toString('hex', 0, 3) === 'efbbbf' ? 3 : 0;
    // A character is never cut in two: the piece ends with a line, or at least with an ASCII byte.
    const end = wide ? bytes.length : bytes.lastIndexOf(10) + 1 || bytes.findLastIndex((byte) => byte < 0x80) + 1;
    held = bytes.subarray(Math.max(start, end));
    yield wide ? wide.write(bytes) : await decodeNarrow(file, bytes.subarray(start, end), notes);
  }
  if (held?.length) yield await decodeNarrow(file, held, notes);
}

/** A text file's content, in any usual encoding and gzipped or not, without its byte-order mark. */
export async function readText(file: string): Promise<string> {
  let text = '';
  for await (const piece of decode(file, [await readBytes(file)])) text += piece;
  return text;
}
