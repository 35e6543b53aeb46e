import { isObject } from '../core/json.js';
import { shorten } from '../core/words.js';

export interface Difference {
  /** Such as `providers[exa].metrics.accuracy.value`. */
  path: string;
  stated: unknown;
  derived: unknown;
}

export interface Leeway {
  /** A field that only `derived` has is no difference, as a later version may add one. */
  additions: boolean;
}

/** Versions of Node can differ in the last bits of a float. */
export const isClose = (a: number, b: number): boolean =>
  Math.abs(a - b) <= 1e-9 * Math.max(Math.abs(a), Math.abs(b)) + 1e-13;

const fieldOf = (value: object, key: string): unknown => Object.getOwnPropertyDescriptor(value, key)?.value;

function* walk(stated: unknown, derived: unknown, path: string, leeway: Leeway): Generator<Difference> {
  if (Array.isArray(stated) && Array.isArray(derived)) {
    for (let at = 0; at < Math.max(stated.length, derived.length); at++) {
      const item: unknown = derived[at];
      yield* walk(
        stated[at],
        item,
        `${path}[${isObject(item) && typeof item.name === 'string' ? item.name : at}]`,
        leeway,
      );
    }
  } else if (isObject(stated) && isObject(derived)) {
    for (const key of Object.keys(leeway.additions ? stated : { ...stated, ...derived }))
      yield* walk(fieldOf(stated, key), fieldOf(derived, key), path ? `${path}.${key}` : key, leeway);
  } else if (
    typeof stated === 'number' && typeof derived === 'number' ? !isClose(stated, derived) : stated !== derived
  ) {
    yield { path, stated, derived };
  }
}

/** Where two values differ once they are written as JSON. */
export function differences(stated: unknown, derived: unknown, leeway: Leeway): Generator<Difference> {
  const [a, b] = JSON.parse(JSON.stringify([stated, derived]));
  return walk(a, b, '', leeway);
}

/** `source` is what the value was derived from, as in "the trials give". */
export function describeDifference({ path, stated, derived }: Difference, source: string): string {
  const [was, is] = [stated, derived].map((value) =>
    value === undefined ? undefined : shorten(JSON.stringify(value), 80),
  );
  return `${path} is ${was ?? 'missing'}, but ${source} ${is ?? 'none'}.`;
}
