import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, it } from 'vitest';

const DATA = resolve(process.env.SEARCHPROOF_TEST_DATA ?? join(import.meta.dirname, '../../../shared/data'));

export const sharedData = (...parts) => join(DATA, ...parts);

/** A suite that needs something a bare machine lacks. It is then skipped by name; in CI it fails. */
export function describeWith(need, present, name, body) {
  if (present) return describe(name, body);
  if (!process.env.CI) process.stderr.write(`Skipped for want of ${need}: ${name}\n`);
  return describe(name, () => {
    it.skipIf(!process.env.CI)(`needs ${need}`, () => {
      throw new Error(`CI must provide ${need}.`);
    });
  });
}

export const describeWithData = (name, body) => describeWith('the shared data', existsSync(DATA), name, body);
