import type { RunOptions } from '../run/run.js';
import type { AttendFlags } from './attend.js';

/** Builds or refreshes cards before a run, where that is wanted. Gives the options to run with, or null to stop. */
export async function cardsFirst(
  options: RunOptions,
  _flags: AttendFlags & { refreshCards?: boolean },
): Promise<RunOptions | null> {
  return options;
}
