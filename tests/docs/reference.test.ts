import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { item } from '../../scripts/reference/markdown.mjs';
import { referencePages } from '../../scripts/reference/pages.mjs';

it('lists every setting and flag as the code declares it', () => {
  for (const { file, text } of referencePages())
    expect(readFileSync(file, 'utf8'), `${file} is stale. Run "npm run docs".`).toBe(text);
});

it('lists nothing without a description', () => {
  expect(() => item('--quiet', '')).toThrow('--quiet has no description.');
});
