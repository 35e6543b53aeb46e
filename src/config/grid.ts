import type { Problem } from '../core/errors.js';
import { canonicalJson, digest, isObject, type JsonObject, merge } from '../core/json.js';
import { suggest } from '../core/suggest.js';
import { grouped } from '../core/words.js';
import type { Locate, Path } from './issues.js';
import { type Forms, type ProviderEntry, readProviderEntry, spellOut } from './providers.js';
import { ROW_SETTINGS, valueWords } from './row-settings.js';

const MOST_VALUES = 50;
const MOST_SETUPS = 1000;
const LONGEST_NAME = 100;
/** The keys of a row that can be tried. */
export const TRIABLE = ['mode', 'params', ...ROW_SETTINGS];

/** One setting under `try`, with its values. `keys` lead to it from the row. */
interface Axis {
  keys: string[];
  values: unknown[];
}

/** Parameters can be nested as the vendor nests them, or written as `params.name`. */
function axesOf(tried: unknown, above: string[] = []): Axis[] {
  return Object.entries(isObject(tried) ? tried : {}).flatMap(([key, given]) => {
    const keys = above.length === 0 && key.startsWith('params.') ? key.split('.') : [...above, key];
    if (keys[0] === 'params' && isObject(given)) return axesOf(given, keys);
    return { keys, values: Array.isArray(given) ? given : [given] };
  });
}

function faultOf({ keys: [key = '', ...rest], values }: Axis): [message: string, fix: string] | undefined {
  const name = `"${[key, ...rest].join('.')}"`;
  if (!TRIABLE.includes(key)) {
    const near = /model/.test(key) ? 'Did you mean "answer_model"?' : suggest(key, TRIABLE);
    return [`${name} cannot be tried.`, `${near} A vendor's own parameter goes under "params".`];
  }
  if (values.length === 0 || values.length > MOST_VALUES)
    return [`${name} has ${grouped(values.length)} values to try.`, `Give it from 1 to ${MOST_VALUES}.`];
  if (new Set(values.map(canonicalJson)).size < values.length)
    return [`${name} lists a value twice.`, 'Take one of the two out.'];
  if (key === 'tools' && !values.every(Array.isArray))
    return ['Each value of "tools" is a list of its own.', 'Write it as [[search], [search, fetch]].'];
  return undefined;
}

/** The row with one value of each axis. `choice` has their places. */
function setupOf(form: unknown, choice: number[]): JsonObject {
  const { try: tried, ...row } = spellOut(form);
  for (const [at, { keys, values }] of axesOf(tried).entries()) {
    const [key = '', ...inner] = keys;
    const value = inner.reduceRight((held, name) => ({ [name]: held }), values[choice[at] ?? 0]);
    row[key] = key === 'params' ? merge(row, { params: value }).params : value;
  }
  return row;
}

function nameOf(row: string, axes: Axis[], choice: number[]): string {
  const parts = axes.map(({ keys, values }, at) => {
    const [words, place = 0] = [values.map(valueWords), choice[at]];
    // Two models can differ only in what a name does not show.
    const value = `${words[place]}${new Set(words).size < words.length ? `#${place + 1}` : ''}`;
    return keys[0] === 'mode' ? `:${value}` : `/${keys.at(-1)}=${value}`;
  });
  const [mode, others] = [parts.filter((part) => part[0] === ':'), parts.filter((part) => part[0] !== ':')];
  const name = [row, ...mode, ...others].join('').replace(/\p{Cc}/gu, ' ');
  return name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 7)}…${digest(name, 6)}` : name;
}

/** Reads one entry of `providers` into its setups: itself, or one for each combination of the values under `try`. */
export function readSetups(forms: Forms, path: Path, locate: Locate, problems: Problem[]): ProviderEntry[] {
  const written = spellOut(forms.storable);
  if (written.try === undefined) return [readProviderEntry(forms, path, locate, problems) ?? []].flat();
  const axes = axesOf(written.try);
  const size = axes.reduce((total, { values }) => total * values.length, 1);
  const faults = axes.flatMap((axis) => {
    const fault = faultOf(axis);
    return fault ? locate([...path, 'try', ...axis.keys], ...fault) : [];
  });
  if (axes.length === 0)
    faults.push(locate([...path, 'try'], '"try" names no setting.', 'Write it as { results: [5, 10] }.'));
  if (size > MOST_SETUPS) {
    const product = axes.map(({ values }) => values.length).join(' × ');
    const fix = `The most is ${grouped(MOST_SETUPS)}. Keep the lowest and the highest value of each setting: ${grouped(axes.reduce((total, { values }) => total * Math.min(2, values.length), 1))} setups.`;
    faults.push(locate([...path, 'try'], `"try" makes ${product} = ${grouped(size)} setups.`, fix));
  }
  problems.push(...faults);
  if (faults.length > 0) return [];

  const triesMode = axes.some(({ keys }) => keys[0] === 'mode');
  const row = String(written.name ?? [written.use, ...(written.mode && !triesMode ? [written.mode] : [])].join(':'));
  const choices = axes.reduce<number[][]>(
    (sofar, { values }) => sofar.flatMap((choice) => values.map((_, at) => [...choice, at])),
    [[]],
  );
  // A mistake in a tried value is shown where it was written, and once.
  const inTry: Locate = (at, ...words) =>
    locate(
      axes.some(({ keys }) => keys[0] === at[path.length])
        ? [...path, 'try', ...at.slice(path.length, path.length + 1)]
        : at,
      ...words,
    );
  const found: Problem[] = [];
  const setups = choices.flatMap((choice) => {
    const name = nameOf(row, axes, choice);
    const named = (form: unknown): JsonObject => ({ use: written.name, ...setupOf(form, choice), name });
    const own = { value: named(forms.value), storable: named(forms.storable), secretless: named(forms.secretless) };
    const entry = readProviderEntry(own, path, inTry, found);
    const values = Object.fromEntries(axes.map(({ keys, values }, at) => [keys.join('.'), values[choice[at] ?? 0]]));
    return entry ? { ...entry, tried: { row, values } } : [];
  });
  problems.push(...new Map(found.map((problem) => [canonicalJson(problem), problem])).values());
  return setups;
}
