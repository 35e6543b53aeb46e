import type { RunData } from '../../report/data.js';

/** Whether the run came into this store from a bundle, whose figures an import takes as stated. */
export function wasImported({ events }: RunData): boolean {
  return events.some(({ kind }) => kind === 'imported');
}
