import * as z from 'zod';
import type { JsonObject } from '../core/json.js';

// A quoted value, or one read from a variable, arrives as text.

/** A number, also when written as text. */
export function numeric<T extends z.ZodNumber>(schema: T): z.ZodPreprocess<T> {
  return z.preprocess(
    (value) =>
      typeof value === 'string' && /^\s*-?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?\s*$/i.test(value) ? Number(value) : value,
    schema,
  );
}

export const whole = (least: number, most: number) => numeric(z.number().int().min(least).max(most));

/** true or false, also as yes, no, on or off. */
export const flag = z.union([z.boolean(), z.stringbool()], { error: 'expected true or false' });

/** Text, also where YAML would read a number. */
export const label = z.preprocess(
  (value) => (typeof value === 'number' ? String(value) : value),
  z.string().regex(/^[^\p{Cc}]{1,100}$/u, 'expected one line of up to 100 characters'),
);

/** An entry with its `use: vendor:detail` taken apart. The detail goes under `name`. */
export function splitUse(entry: JsonObject, name: 'mode' | 'model'): JsonObject {
  if (typeof entry.use !== 'string') return entry;
  const [use = '', ...rest] = entry.use.split(':');
  const detail = rest.join(':').trim();
  return { ...entry, use: use.trim(), ...(detail && { [name]: detail }) };
}
