import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { deltaOf, piecesOf } from '../../src/store/delta.js';

/** Each source is given back in pieces of `size`. */
function again(text, sources, size = 100) {
  const delta = deltaOf(text, sources);
  const cut = (bytes) =>
    Array.from({ length: bytes.length / size + 1 }, (_, i) => bytes.subarray(i * size, (i + 1) * size));
  expect(Buffer.concat(piecesOf(delta, sources.map(cut))).equals(text)).toBe(true);
  return delta;
}

describe('a delta', () => {
  it('gives back any mixture of borrowed and new bytes exactly', () => {
    const bytes = fc.oneof(
      fc.uint8Array({ maxLength: 600, size: 'max' }),
      fc.uint8Array({ max: 1, maxLength: 600, size: 'max' }),
    );
    const part = fc.oneof(bytes, fc.tuple(fc.nat(2), fc.nat(600), fc.nat(600)));
    const property = fc.property(
      fc.array(bytes, { maxLength: 3 }),
      fc.array(part),
      fc.integer({ min: 1, max: 700 }),
      (given, parts, size) => {
        const sources = given.map((source) => Buffer.from(source));
        const cut = ([number, from, length]) => sources[number]?.subarray(from, from + length) ?? Buffer.alloc(0);
        again(Buffer.concat(parts.map((it) => (Array.isArray(it) ? cut(it) : it))), sources, size);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('keeps only what is new, wherever the rest came from', () => {
    const numbers = (from) => Buffer.from(Array.from({ length: 900 }, (_, i) => (from + i) ** 2).join(' '));
    const [one, two] = [numbers(1), numbers(5000)];
    const text = Buffer.concat([two.subarray(777, 3001), Buffer.from('<new>'), one.subarray(3)]);
    expect(String(again(text, [one, two]).fresh)).toBe('<new>');
  });
});
