import type { Query } from '../../../core/query.js';
import { nextRound } from './heats.js';

/** After how many of the race's queries each round ends. Unanswerable ones decide nothing, so they are not counted. */
export function roundsOf(raced: readonly Query[]): number[] {
  const ends: number[] = [];
  let [scored, due] = [0, nextRound()];
  for (const [at, { unanswerable }] of raced.entries()) {
    if (!unanswerable) scored++;
    if (scored < due && at < raced.length - 1) continue;
    ends.push(at + 1);
    due = nextRound(scored);
  }
  return ends;
}
