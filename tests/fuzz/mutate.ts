import fc from 'fast-check';
import { InputError } from '../../src/core/errors.js';

/** FUZZ_SEED gives other inputs, and FUZZ_TIMES so many times more of them. */
export const runs = (n) => ({
  seed: Number(process.env.FUZZ_SEED ?? 1),
  numRuns: n * Number(process.env.FUZZ_TIMES ?? 1),
});

const AWKWARD = [
  ...'"\'`\\,;|:#*-.[]{}()<>&%!?/=^ \t\n\r\0\u2028\ufeff\ue000。İß😀',
  ...['\ud800', '\r\n', '\n\n', '```', '---\n', 'null', '[]', '{}', '0', '-1', '1e999', '99999999999999999999'],
  ...['__proto__', 'constructor', 'toString', '{"toString":1}', '\\U00110000', '&#x110000;', '%zz', '*a', '&a '],
];

const piece = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom(...AWKWARD) },
  fc.string({ unit: 'binary', maxLength: 3 }),
);
const place = fc.noBias(fc.nat(1 << 20));
const edit = fc.record({ at: place, drop: fc.constantFrom(0, 0, 1, 1, 3, 10), put: fc.oneof(piece, place) });

/** Puts in an awkward piece or a stretch of the text itself, or swaps a whole word or quoted text for the piece. */
function edited(text, { at, drop, put }) {
  const from = at % (text.length + 1);
  const added = typeof put === 'string' ? put : text.slice(put % (text.length + 1)).slice(0, put % 40);
  const tokens = drop === 10 ? [...text.matchAll(at % 2 ? /\w+/g : /"[^"\n]*"/g)] : [];
  const token = tokens[(at >> 1) % tokens.length];
  const [start, length] = token ? [token.index, token[0].length] : [from, drop];
  return text.slice(0, start) + added + text.slice(start + length);
}

/** One of these good inputs, damaged in a few places. Random text alone would never get past a parser's first line. */
export const damaged = (...samples) =>
  fc
    .tuple(fc.constantFrom(...samples), fc.array(edit, { minLength: 1, maxLength: 5 }))
    .map(([sample, edits]) => edits.reduce(edited, sample));

const VALUES = ['null', 'true', '-1', '0.5', '1e300', '""', '"constructor"', '[]', '[null]', '{}'];

/** This JSON, still well formed, with one value swapped for another of any type. */
export function swapped(json) {
  const values = [...json.matchAll(/(?<=[^\\]": ?)("(?:[^"\\]|\\.)*"|[\d.]+|null|true|false|\[\]|\{\})/g)];
  return fc.tuple(place, fc.constantFrom(...VALUES)).map(([at, value]) => {
    const { index, 0: old } = values[at % values.length];
    return json.slice(0, index) + value + json.slice(index + old.length);
  });
}

/** These bytes, with a few overwritten. */
export const damagedBytes = (sample) =>
  fc.array(fc.tuple(place, fc.nat(255)), { minLength: 1, maxLength: 3 }).map((edits) => {
    const bytes = Buffer.from(sample);
    for (const [at, byte] of edits) bytes[at % bytes.length] = byte;
    return bytes;
  });

/** What `read` gives, or null if it refuses the input as a user's mistake. Any other error is a crash, and is thrown. */
export async function unlessRefused(read) {
  try {
    return await read();
  } catch (error) {
    if (error instanceof InputError && error.problems.length > 0) return null;
    throw error;
  }
}
