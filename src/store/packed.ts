import { promisify } from 'node:util';
import { deflate, inflateSync } from 'node:zlib';
import pLimit from 'p-limit';
import type { Delta } from './delta.js';

/** A text as it is stored: a delta, and the ids of its sources. */
export interface Packed extends Delta {
  /** Each lends its fresh bytes. */
  sources: string[];
  /** The last source, which lends its whole text. `depth` counts the line of bases. */
  base?: { id: string; depth: number };
}

/** On prose this is within a twentieth of the size that zlib's default gives, in about half the time. */
const LEVEL = 4;

const inTurn = pLimit(1);

/**
 * A line of JSON and then the fresh bytes, in zlib's format. Texts are compressed off the main thread, but one at a
 * time, which leaves a core to the timing of calls and Node's other threads to its look-ups.
 */
export function compress({ fresh, ...rest }: Packed): Promise<Buffer> {
  const whole = Buffer.concat([Buffer.from(`${JSON.stringify(rest)}\n`), fresh]);
  // With room for all of the output, the work takes one trip to that thread.
  return inTurn(() => promisify(deflate)(whole, { level: LEVEL, chunkSize: whole.length + 1024 }));
}

/** Throws if the bytes are not as they were written, which zlib's checksum tells. */
export function decompress(bytes: Buffer): Packed {
  const whole = inflateSync(bytes);
  const end = whole.indexOf('\n');
  return { ...JSON.parse(whole.toString('utf8', 0, end)), fresh: whole.subarray(end + 1) };
}
