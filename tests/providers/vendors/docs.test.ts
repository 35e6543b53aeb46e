import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { VENDOR_KINDS } from '../../../src/providers/vendors/kinds.js';

it("the docs' table has every vendor with its modes", () => {
  const docs = readFileSync(join(import.meta.dirname, '../../../docs/providers.md'), 'utf8').replace(/ +/g, ' ');
  for (const { use, modes } of VENDOR_KINDS)
    expect(docs).toContain(`| \`${use}\` | ${modes.join(', ')} |`.replace('  ', ' '));
});
