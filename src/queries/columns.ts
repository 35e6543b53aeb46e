import { memo } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import { isObject, type JsonObject } from '../core/json.js';
import { suggest } from '../core/suggest.js';
import { literal } from './literal.js';
import { keyOf } from './names.js';
import type { FileRecord } from './records.js';

/** A column as the file spells it. A name with dots can be a path into an object, as in `gold.cells`. */
export interface Column {
  name: string;
  read(fields: JsonObject): unknown;
}

/** For each field, the columns that hold it. */
export type Mapping<F extends string> = Map<F, Column[]>;

export const isPresent = (value: unknown): boolean => value !== undefined && value !== null && value !== '';

const keysOf = new Map<string, string>();
/** Every row of a log has the same few names. */
const knownKey = (name: string): string => (keysOf.size > 10_000 ? keyOf(name) : memo(keysOf, name, () => keyOf(name)));

/** The value at a path such as `inputs.messages.-1.content`. A name may hold dots itself, and JSON in a string is opened. */
export function valueAt(holder: unknown, path: string): unknown {
  const value = literal(holder);
  const steps = path.split('.');
  for (let taken = steps.length; taken > 0; taken--) {
    const [head, rest] = [steps.slice(0, taken).join('.'), steps.slice(taken).join('.')];
    const name = isObject(value) ? Object.keys(value).find((it) => knownKey(it) === knownKey(head)) : undefined;
    const item = Array.isArray(value) && /^-?\d+$/.test(head) ? value.at(Number(head)) : undefined;
    const found = isObject(value) && name !== undefined ? value[name] : item;
    if (found !== undefined) return rest === '' ? found : valueAt(found, rest);
  }
  return undefined;
}

const nested = (outer: string, path: string[]): Column => ({
  name: [outer, ...path].join('.'),
  read: (fields) => valueAt(fields[outer], path.join('.')),
});

export function columnNames(records: FileRecord[], header: string[] = []): string[] {
  const names = new Set(header);
  for (const { fields } of records) for (const name in fields) names.add(name);
  return [...names];
}

export interface MapOptions<F extends string> {
  file: string;
  /** The user's own choices: field → column. */
  map?: Record<string, string>;
  /** The table's header, which may name columns that are empty. */
  header?: string[];
  /** Whether a value is of the kind that the field takes. A column with no such value is not mapped by its name. */
  fits?: (field: F, value: unknown, column: string) => boolean;
}

/**
 * Finds each field's columns by its usual names, best first, in any case and spacing. A lesser name counts only if no
 * row has it beside a better one: `answer` next to `gold_answer` is something else.
 * @throws InputError if `map` names a field or a column that does not exist.
 */
export function mapColumns<F extends string>(
  records: FileRecord[],
  usualNames: Record<F, readonly string[]>,
  { file, map = {}, header, fits = () => true }: MapOptions<F>,
): Mapping<F> {
  const names = columnNames(records, header);
  const keyed = names.map((name) => ({ name, key: keyOf(name) }));
  const find = (wanted: string): Column[] => {
    const [outer = '', ...path] = wanted.split('.');
    const withKey = (key: string): string[] => keyed.filter((it) => it.key === key).map(({ name }) => name);
    const flat = withKey(keyOf(wanted)).sort((a, b) => Number(b === wanted) - Number(a === wanted));
    if (flat.length > 0 || path.length === 0) return flat.map((name) => ({ name, read: (fields) => fields[name] }));
    return withKey(keyOf(outer))
      .map((name) => nested(name, path))
      .filter(({ read }) => records.some(({ fields }) => isPresent(read(fields))));
  };

  const fields = Object.keys(usualNames).filter((name): name is F => Object.hasOwn(usualNames, name));
  const mapping: Mapping<F> = new Map();
  for (const [name, wanted] of Object.entries(map)) {
    const field = fields.find((it) => keyOf(it) === keyOf(name));
    const columns = find(wanted).length > 0 ? [wanted] : wanted.split(',');
    if (!field) throw new InputError(`--map ${name}=${wanted}: there is no field "${name}". ${suggest(name, fields)}`);
    const missing = columns.find((column) => find(column).length === 0);
    if (missing !== undefined) {
      const message = `--map ${name}=${wanted}: there is no column "${missing}".`;
      throw new InputError({ file, message, fix: suggest(missing, names.slice(0, 50)) });
    }
    mapping.set(field, columns.flatMap(find));
  }

  const taken = new Set([...mapping.values()].flat().map(({ name }) => name));
  for (const field of fields.filter((it) => !mapping.has(it))) {
    const chosen: Column[] = [];
    for (const column of usualNames[field].flatMap(find)) {
      if (taken.has(column.name)) continue;
      const has = (row: JsonObject): boolean => isPresent(column.read(row));
      const isEmpty = (): boolean => !records.some((it) => has(it.fields));
      if (!records.some((it) => has(it.fields) && fits(field, column.read(it.fields), column.name)) && !isEmpty())
        continue;
      if (
        chosen.length > 0 &&
        records.some((it) => has(it.fields) && chosen.some(({ read }) => isPresent(read(it.fields))))
      )
        continue;
      chosen.push(column);
      taken.add(column.name);
    }
    if (chosen.length > 0) mapping.set(field, chosen);
  }
  return mapping;
}

/** A record's value for a field: that of the first of its columns that has one. */
export function mappedValue<F extends string>(mapping: Mapping<F>, field: F, fields: JsonObject): unknown {
  for (const { read } of mapping.get(field) ?? []) {
    const value = read(fields);
    if (isPresent(value)) return value;
  }
  return undefined;
}
