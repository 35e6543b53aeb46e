import { createReadStream } from 'node:fs';
import { mkdtemp, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { byText, memo } from '../core/collections.js';
import { InputError } from '../core/errors.js';
import type { Query } from '../core/query.js';
import { seededRandom } from '../stats/random.js';
import { sameType } from './load.js';
import { eachSearch } from './log.js';
import type { LogEntry, LogOptions } from './log-reading.js';
import { type Traffic, weighed } from './weights.js';

const MOST_TYPES = 1000;

export interface SampleOptions extends LogOptions {
  size: number;
  seed: number;
  by: 'traffic' | 'type';
  /** Rows that are not drawn again. */
  exclude?: Query[];
  /** The same, but they stay in the sample, and are weighed anew with it. */
  keep?: Query[];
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
    this.held.set(structuredClone(key), { time, row: structuredClone(entry.row(entry.query)) });
    if (this.held.size >= this.size * 2) this.trim();
  }

  private trim(): void {
    const kept = [...this.held].sort(([, a], [, b]) => a.time - b.time).slice(0, this.size);
    this.held = new Map(kept);
    this.cutoff = kept[this.size - 1]?.[1].time ?? this.cutoff;
  }

  inOrder(): { time: number; row: Query }[] {
    this.trim();
    return [...this.held.values()];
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
 * Every search gets a random exponential time, a query takes its earliest, and the earliest queries win: weighted
 * sampling without replacement. A second pass counts the winners, for their weights.
 */
async function draw(
  file: string,
  { size, seed, by, exclude = [], keep = [], ...options }: SampleOptions,
): Promise<Sample> {
  const known = new Set([...exclude, ...keep].map(({ query }) => sameness(query)));
  // A later draw must be independent of the one that it adds to.
  const random = seededRandom(seed + known.size * 7919);
  const groupOf = ({ type }: LogEntry): string => (by === 'type' ? sameType(type) : '');
  const groups = new Map<string, Earliest>();
  let searches = 0;
  const notes = await eachSearch(file, options, (entry) => {
    searches += entry.count;
    if (known.size > 0 && known.has(sameness(entry.query))) return;
    // One more is held than is drawn, since its time is when the draw stopped.
    memo(groups, groupOf(entry), () => new Earliest(size + 1)).offer(-Math.log(1 - random()) / entry.count, entry);
    if (groups.size > MOST_TYPES)
      throw new InputError({
        file,
        message: 'There are more than 1,000 types.',
        fix: 'Choose another column with --map type=COLUMN.',
      });
  });
  if (groups.size === 0)
    throw new InputError({
      file,
      message: [`The log holds no ${searches > 0 ? 'new ' : ''}queries.`, ...notes].join(' '),
    });
  if (by === 'type' && groups.size === 1 && groups.has(''))
    throw new InputError({
      file,
      message: 'No row has a type.',
      fix: 'Name its column with --map type=COLUMN, or leave out --by type.',
    });
  if (groups.size > size) notes.push('There are more types than rows, so the weights leave out the traffic of some.');

  const ordered = [...groups]
    .sort(([a], [b]) => byText(a, b))
    .map(([name, group]) => ({ name, held: group.inOrder() }));
  const drawn = inTurns(
    ordered.map(({ held }) => held.map(({ row }) => row)),
    size,
  );
  const traffic = new Map([...keep, ...drawn].map(({ query }) => [sameness(query), { count: 0, exposure: 0 }]));
  const stops = new Map(
    ordered.map(({ name, held }) => [name, held.find(({ row }) => !traffic.has(sameness(row.query)))?.time]),
  );
  await eachSearch(file, options, (entry) => {
    const own = traffic.get(sameness(entry.query));
    if (!own) return;
    own.count += entry.count;
    own.exposure += entry.count * (stops.get(groupOf(entry)) ?? Number.POSITIVE_INFINITY);
  });
  const trafficOf = ({ query }: Query): Traffic => traffic.get(sameness(query)) ?? { count: 0, exposure: 0 };
  return { rows: weighed(keep, drawn, trafficOf, searches), searches, notes };
}

/** Draws distinct queries, each with a chance in proportion to its traffic. A pipe is copied first, to be read twice. */
export async function sampleLog(file: string, options: SampleOptions): Promise<Sample> {
  const found = await stat(file).catch(() => undefined);
  if (!found || found.isFile() || found.isDirectory()) return draw(file, options);
  const folder = await mkdtemp(join(tmpdir(), 'searchproof-'));
  try {
    await writeFile(join(folder, basename(file)), createReadStream(file));
    return await draw(join(folder, basename(file)), options);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
