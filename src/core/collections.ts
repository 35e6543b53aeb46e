export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The value under `key`, made and kept on first use. */
export function memo<K, V>(map: Map<K, V>, key: K, create: () => V): V {
  const known = map.get(key);
  if (known !== undefined) return known;
  const made = create();
  map.set(key, made);
  return made;
}

/** A sum in which one unknown part makes the whole unknown. */
export function sumKnown(values: Iterable<number | null>): number | null {
  let total = 0;
  for (const value of values) {
    if (value === null) return null;
    total += value;
  }
  return total;
}

/** Orders text the same way in every locale. */
export function byText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function* chunks<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** As Promise.all, but it waits for the rest when one fails, so that no call is left in flight. */
export async function allDone<Work extends readonly unknown[] | []>(
  work: Work,
): Promise<{ -readonly [At in keyof Work]: Awaited<Work[At]> }> {
  await Promise.allSettled(work);
  return Promise.all(work);
}

/** A value that is made once for each owner, on first use, and let go with it. */
export function oncePer<Owner extends object, T>(create: (owner: Owner) => T): (owner: Owner) => T {
  const made = new WeakMap<Owner, T>();
  return (owner) => {
    const value = made.get(owner) ?? create(owner);
    made.set(owner, value);
    return value;
  };
}

/** The pair that sets these two against each other, in either order. */
export function pairOf<T extends { a: string; b: string }>(pairs: T[], one?: string, other?: string): T | undefined {
  return pairs.find(({ a, b }) => (a === one && b === other) || (b === one && a === other));
}
