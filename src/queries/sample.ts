import { byText, memo } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import type { Query } from '../core/query.js';
import { seededRandom } from '../stats/random.js';
import { eachSearch, type LogEntry, type LogOptions } from './log.js';

const MOST_TYPES = 1000;

export interface SampleOptions extends LogOptions {
  size: number;
  seed: number;
  by: 'traffic' | 'type';
}

export interface Sample {
  rows: Query[];
  /** How many searches the log held. */
  searches: number;
  notes: string[];
}

/** The same for queries that differ only in case, spacing or a final mark. */
const sameness = (query: string): string =>
  query
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(/ ?[?!.。]{1,5}$/, '');

/** The `size` distinct queries with the earliest times, in memory that does not grow with the log. */
class Earliest {
  private held = new Map<string, { time: number; row: Query }>();
  private cutoff = Number.POSITIVE_INFINITY;

  constructor(private readonly size: number) {}

  offer(time: number, entry: LogEntry): void {
    if (time >= this.cutoff) return;
    const key = sameness(entry.query);
    if (time >= (this.held.get(key)?.time ?? Number.POSITIVE_INFINITY)) return;
    // A copy, since a slice of the file's text would keep the whole piece in memory.
    this.held.set(structuredClone(key), { time, row: structuredClone(entry.row()) });
    if (this.held.size >= this.size * 2) this.trim();
  }

  private trim(): void {
    const kept = [...this.held].sort(([, a], [, b]) => a.time - b.time).slice(0, this.size);
    this.held = new Map(kept);
    this.cutoff = kept[this.size - 1]?.[1].time ?? this.cutoff;
  }

  rows(): Query[] {
    this.trim();
    return [...this.held.values()].map(({ row }) => row);
  }
}

/** Takes one from each group in turn. A small group gives all that it has, and the others make up the rest. */
function inTurns(groups: Query[][], size: number): Query[] {
  const chosen = new Map<string, Query>();
  let queues = groups.map((rows) => rows.toReversed());
  while (queues.length > 0) {
    for (const queue of queues) {
      let row = queue.pop();
      while (row && chosen.has(sameness(row.query))) row = queue.pop();
      if (row && chosen.size < size) chosen.set(sameness(row.query), row);
    }
    queues = queues.filter((queue) => queue.length > 0);
  }
  return [...chosen.values()];
}

/**
 * Draws distinct queries, each with a chance in proportion to its traffic. Every search gets a random exponential
 * time, a query takes its earliest, and the earliest queries win: weighted sampling without replacement, in one pass.
 */
export async function sampleLog(file: string, { size, seed, by, ...options }: SampleOptions): Promise<Sample> {
  const random = seededRandom(seed);
  const groups = new Map<string, Earliest>();
  let searches = 0;
  const notes = await eachSearch(file, options, (entry) => {
    searches += entry.weight;
    memo(groups, by === 'type' ? entry.type : '', () => new Earliest(size)).offer(
      -Math.log(1 - random()) / entry.weight,
      entry,
    );
    if (groups.size > MOST_TYPES)
      throw new InputError({
        file,
        message: 'There are more than 1,000 types.',
        fix: 'Choose another column with --map type=COLUMN.',
      });
  });
  if (groups.size === 0) throw new InputError({ file, message: ['The log holds no queries.', ...notes].join(' ') });
  if (by === 'type' && groups.size === 1 && groups.has(''))
    throw new InputError({
      file,
      message: 'No row has a type.',
      fix: 'Name its column with --map type=COLUMN, or leave out --by type.',
    });
  const ordered = [...groups].sort(([a], [b]) => byText(a, b)).map(([, group]) => group.rows());
  return { rows: inTurns(ordered, size), searches, notes };
}
