import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { withLf } from './layout.js';

async function hashOf(path: string, change: (bytes: string) => string): Promise<string> {
  const hash = createHash('sha256');
  let held = '';
  // Latin-1 keeps every byte as it is.
  const stream: AsyncIterable<string> = createReadStream(path, 'latin1');
  for await (const chunk of stream) {
    const bytes = held + chunk;
    held = bytes.endsWith('\r') ? '\r' : '';
    hash.update(change(bytes.slice(0, bytes.length - held.length)), 'latin1');
  }
  return hash.update(held, 'latin1').digest('hex');
}

/** Whether a file has this SHA-256, as it is or before a checkout turned its line ends into CRLF. */
export async function hasHash(path: string, stated: string | undefined): Promise<boolean> {
  return (await hashOf(path, (bytes) => bytes)) === stated || (await hashOf(path, withLf)) === stated;
}
