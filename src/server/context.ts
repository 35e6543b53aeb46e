import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { z } from 'zod';
import { InputError } from '../core/errors.js';
import type { Run } from '../core/run.js';
import type { Store } from '../store/store.js';
import type { Snapshots } from './snapshots.js';

/** What the API's routes are given. `run` is the one that the path names. */
export interface Env {
  Variables: { store: Store; snapshots: Snapshots; run: Run };
}

function checked<T>(schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  throw new InputError(
    error.issues.map(({ path, message }) => ({ message: `${path.join('.') || 'body'}: ${message}` })),
  );
}

/** The query string. A parameter that is empty counts as absent. */
export function parametersOf<T>(context: Context, schema: z.ZodType<T>): T {
  return checked(schema, Object.fromEntries(Object.entries(context.req.query()).filter(([, value]) => value !== '')));
}

export async function bodyOf<T>(context: Context, schema: z.ZodType<T>): Promise<T> {
  if (!/^application\/json\b/i.test(context.req.header('content-type') ?? ''))
    throw new HTTPException(415, { message: 'Send the body as application/json.' });
  const text = await context.req.text();
  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch {
    throw new InputError('The body is not valid JSON.');
  }
  return checked(schema, body);
}

export const missing = (message: string): HTTPException => new HTTPException(404, { message });
