import { byText, groupBy } from '../../core/collections.js';
import type { Run } from '../../core/run.js';

const MOST_RUNS = 30;
/** How many trials of other runs a report reads, unless a single run has more. */
const MOST_TRIALS = 60_000;

type Dated = Pick<Run, 'id' | 'createdAt'>;

/** In UTC. */
export const dayOf = ({ createdAt }: Dated): string => createdAt.slice(0, 10);

export const oldestFirst = (a: Dated, b: Dated): number => byText(a.createdAt, b.createdAt) || byText(a.id, b.id);

/** The other runs in the order in which they are worth reading: one of each other day, nearest first, then the rest. */
export function byWorth(own: Dated, others: Dated[]): Dated[] {
  const distance = ({ createdAt }: Dated): number => Math.abs(Date.parse(createdAt) - Date.parse(own.createdAt));
  const nearest = others.toSorted((a, b) => distance(a) - distance(b) || oldestFirst(a, b));
  const firsts = [...groupBy(nearest, dayOf)].flatMap(([day, runs]) => (day === dayOf(own) ? [] : runs.slice(0, 1)));
  return [...new Set([...firsts, ...nearest])];
}

/** Whether a report that has taken `runs` other runs has room for one that brings their trials to this many. */
export function hasRoom(runs: number, trials: number): boolean {
  return runs === 0 || (runs + 1 < MOST_RUNS && trials <= MOST_TRIALS);
}
