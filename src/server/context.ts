import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { z } from 'zod';
import { InputError } from '../core/errors.js';
import { parseJson } from '../core/json.js';
import type { Run } from '../core/run.js';
import { paletteOf } from '../render/html/page-data.js';
import type { Store } from '../store/store.js';
import type { Snapshots } from './snapshots.js';

/** What the API's routes are given. `run` is the one that the path names. */
export interface Env {
  Variables: { store: Store; snapshots: Snapshots; run: Run };
}

const TYPES: Record<string, string> = {
  string: 'text',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};

function bounded(origin: string, bound: string): string {
  return origin === 'string' || origin === 'array' ? `have a length of ${bound}` : `be ${bound}`;
}

/** What is wrong with a value, as the rest of a sentence that starts with its name. */
function fault(issue: z.core.$ZodIssue): string {
  if (issue.input === undefined) return 'is missing';
  switch (issue.code) {
    case 'invalid_type':
      return `must be ${TYPES[issue.expected] ?? `a ${issue.expected}`}`;
    case 'invalid_value':
      return `must be one of: ${issue.values.join(', ')}`;
    case 'too_small':
      return `must ${bounded(issue.origin, `at least ${issue.minimum}`)}`;
    case 'too_big':
      return `must ${bounded(issue.origin, `at most ${issue.maximum}`)}`;
    case 'unrecognized_keys':
      return `cannot hold ${issue.keys.map((key) => `"${key}"`).join(', ')}`;
    default:
      return `is not valid: ${issue.message}`;
  }
}

function checked<T>(schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value, { reportInput: true });
  if (!error) return data;
  throw new InputError(
    error.issues.map((issue) => ({
      message: `${issue.path.length > 0 ? `"${issue.path.join('.')}"` : 'The body'} ${fault(issue)}.`,
    })),
  );
}

/** The query string. A parameter that is empty counts as absent. */
export function parametersOf<T>(context: Context, schema: z.ZodType<T>): T {
  return checked(schema, Object.fromEntries(Object.entries(context.req.query()).filter(([, value]) => value !== '')));
}

export async function bodyOf<T>(context: Context, schema: z.ZodType<T>): Promise<T> {
  if (!/^application\/json\b/i.test(context.req.header('content-type') ?? ''))
    throw new HTTPException(415, { message: 'Send the body as application/json.' });
  const body = parseJson(await context.req.text());
  if (body === undefined) throw new InputError('The body is not valid JSON.');
  return checked(schema, body);
}

/** A reply that names providers. The app takes their colours and shapes from the palette that goes with it. */
export async function withPalette<Reply extends object>(context: Context<Env>, reply: Reply): Promise<Response> {
  return context.json<object>({ ...reply, palette: await paletteOf(context.var.store) });
}

export const missing = (message: string): HTTPException => new HTTPException(404, { message });

/** The run that a path names. */
export function runNamed(store: Store, name: string): Promise<Run> {
  return store.runs.find(name).catch((error: unknown) => {
    throw error instanceof InputError ? missing(error.message) : error;
  });
}
