import { createWriteStream } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { blamingFile } from '../core/errors.js';
import type { Block } from '../render/document.js';
import { blockToText, printable, type TextStyle } from '../render/text.js';

export function styleOf(stream: NodeJS.WriteStream): TextStyle {
  return {
    width: Math.min(120, (stream.isTTY && stream.columns) || 120),
    colour: stream.isTTY === true && stream.hasColors(),
  };
}

/** Progress and warnings go to stderr. */
export function say(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export function show(block: Block, stream: NodeJS.WriteStream = process.stdout): void {
  stream.write(`${blockToText(block, styleOf(stream))}\n`);
}

/** With a blank line between them. */
export function showAll(blocks: Block[]): void {
  for (const [at, block] of blocks.entries()) {
    if (at > 0) process.stdout.write('\n');
    show(block);
  }
}

export function showJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

/** Results go to stdout, or to the file that `-o` names, a piece at a time. */
export async function emit(pieces: Iterable<string> | AsyncIterable<string>, file?: string): Promise<void> {
  if (file === undefined || file === '-') return pipeline(pieces, process.stdout, { end: false });
  try {
    await mkdir(dirname(file), { recursive: true });
    await pipeline(pieces, createWriteStream(file));
  } catch (error) {
    throw blamingFile(file, error);
  }
  say(`Wrote ${file}`);
}
