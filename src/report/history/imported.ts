import type { RunData } from '../data.js';

/** Whether the run came into this store from a bundle, whose figures an import takes as stated. */
export function wasImported({ events }: RunData): boolean {
  return events.some(({ kind }) => kind === 'imported');
}
