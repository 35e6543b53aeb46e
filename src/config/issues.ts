import * as z from 'zod';
import { InputError, type Problem } from '../core/errors.js';
import { isObject } from '../core/json.js';
import { suggest } from '../core/suggest.js';

export type Path = readonly PropertyKey[];
/** Makes a problem that points at a place in the settings. */
export type Locate = (path: Path, message: string, fix?: string) => Problem;

/** The keys that the schema allows at a path. */
function keysAt(schema: z.core.$ZodType, path: Path): string[] {
  if (schema instanceof z.ZodPipe) return [...keysAt(schema.in, path), ...keysAt(schema.out, path)];
  if (schema instanceof z.ZodUnion) return schema.options.flatMap((option) => keysAt(option, path));
  if (schema instanceof z.ZodArray) return keysAt(schema.element, path.slice(1));
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault)
    return keysAt(schema.unwrap(), path);
  if (!(schema instanceof z.ZodObject)) return [];
  if (path.length === 0) return Object.keys(schema.shape);
  const inner = schema.shape[String(path[0])];
  return inner ? keysAt(inner, path.slice(1)) : [];
}

function explain(issue: z.core.$ZodIssue, schema: z.ZodType, base: Path, locate: Locate): Problem[] {
  const path = [...base, ...issue.path];
  const name = `"${String(path.findLast((step) => typeof step === 'string') ?? 'the file')}"`;
  if (issue.code === 'unrecognized_keys') {
    const known = [...new Set(keysAt(schema, issue.path))];
    return issue.keys.map((key) => locate([...path, key], `Unknown setting "${key}".`, suggest(key, known)));
  }
  if (issue.code === 'invalid_union') {
    // The branch that got past the value's type is the one that the user meant.
    const meant = issue.errors.find((branch) =>
      branch.every((inner) => inner.code !== 'invalid_type' || inner.path.length > 0),
    );
    if (meant && (isObject(issue.input) || Array.isArray(issue.input))) {
      return meant.flatMap((inner) =>
        explain({ ...inner, path: [...issue.path, ...inner.path] }, schema, base, locate),
      );
    }
  }
  if (issue.input === undefined && issue.code !== 'custom') return [locate(path, `${name} is missing.`, 'Add it.')];
  if (issue.code === 'invalid_value') {
    return [
      locate(
        path,
        `${name} cannot be "${String(issue.input)}".`,
        suggest(String(issue.input), issue.values.map(String)),
      ),
    ];
  }
  const braces = isObject(issue.input) && /^\{/.test(Object.keys(issue.input)[0] ?? '');
  const message = issue.message.replace(/^(Invalid input|Too small|Too big): /, '').replace(/\.$/, '');
  return [locate(path, `${name}: ${message}.`, braces ? 'Put quotes around {{…}}.' : 'Change its value.')];
}

/** Parses part of the settings. On failure it adds to `problems` and gives undefined. */
export function check<T>(
  schema: z.ZodType<T>,
  value: unknown,
  base: Path,
  locate: Locate,
  problems: Problem[],
): T | undefined {
  // Compiling a schema pays only where it parses many values.
  const { data, error } = schema.safeParse(value, { reportInput: true, jitless: true });
  problems.push(...(error?.issues ?? []).flatMap((issue) => explain(issue, schema, base, locate)));
  return data;
}

/** Parses what a flag or an option gives. @throws InputError that names each bad value. */
export function checked<T>(
  schema: z.ZodType<T>,
  value: unknown,
  name: string,
  locate: Locate = (_, message, fix) => ({ message, fix }),
): T {
  const problems: Problem[] = [];
  const data = check(schema, value, [name], locate, problems);
  if (data === undefined) throw new InputError(problems);
  return data;
}

/** `base` under those of the `given` values that are defined. */
export function laidOver(base: object, given: object = {}): object {
  return { ...base, ...Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) };
}
