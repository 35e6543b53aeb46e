import { randomUUID } from 'node:crypto';

/** A unique id. Later ones sort after earlier ones, which keeps the store's indexes compact. */
export function newId(): string {
  return `${firstIdAt(Date.now())}-${randomUUID().slice(-12)}`;
}

/** Sorts before the ids made at this time or later, and after all earlier ones. */
export function firstIdAt(time: number): string {
  return time.toString(36);
}

/** A run's id, made to be read and typed: its UTC date and six random digits. */
export function newRunId(now: Date): string {
  return `${now.toISOString().slice(0, 10).replaceAll('-', '')}-${randomUUID().slice(-6)}`;
}
