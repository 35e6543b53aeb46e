/** A shorter wait needs no explaining. */
const NOTICEABLE_MS = 1000;

const waits = new Set<{ what: string; since: number }>();

/** Notes that this process waits, until the function that it gives is called. `what` completes "Waiting for …". */
export function beginWait(what: string, since = performance.now()): () => void {
  const wait = { what, since };
  waits.add(wait);
  return () => void waits.delete(wait);
}

/** What this process has been waiting for, long enough for a user to wonder. */
export function currentWaits(): string[] {
  const noticeable = [...waits].filter(({ since }) => performance.now() - since >= NOTICEABLE_MS);
  return [...new Set(noticeable.map(({ what }) => what))];
}

export function throttledBy(name: string): string {
  return `${name}, which is throttling us`;
}
