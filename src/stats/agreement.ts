import { ascending, quantile, sum } from './describe.js';
import { ALPHA, type Interval, wilson, Z95 } from './intervals.js';
import { seededRandom } from './random.js';

/** Two raters' labels for one thing, as places on a scale. Things of one `cluster` are not independent. */
export interface Rating {
  a: number;
  b: number;
  cluster: string;
}

/** How far apart two labels are. */
export type Distance = (a: number, b: number) => number;
export const unequal: Distance = (a, b) => Number(a !== b);
export const squared: Distance = (a, b) => (a - b) ** 2;

const RESAMPLES = 1000;

/** Counts, with a row for each of a's labels and a column for each of b's. */
export function confusion(ratings: readonly Rating[], size: number): number[][] {
  const matrix = Array.from({ length: size }, () => new Array<number>(size).fill(0));
  for (const { a, b } of ratings) {
    const row = matrix[a];
    if (row) row[b] = (row[b] ?? 0) + 1;
  }
  return matrix;
}

/** Cohen's kappa (1960; weighted, 1968). Null where both raters gave one and the same label throughout. */
export function kappa(matrix: number[][], distance: Distance = unequal): number | null {
  const rows = matrix.map(sum);
  const columns = matrix.map((_, b) => sum(matrix.map((row) => row[b] ?? 0)));
  let [seen, byChance] = [0, 0];
  for (const [a, row] of matrix.entries()) {
    for (const [b, n] of row.entries()) {
      seen += distance(a, b) * n;
      byChance += distance(a, b) * (rows[a] ?? 0) * (columns[b] ?? 0);
    }
  }
  return byChance === 0 ? null : 1 - (seen * sum(rows)) / byChance;
}

function clustersOf<T extends { cluster: string }>(things: readonly T[]): T[][] {
  const clusters = new Map<string, T[]>();
  for (const { cluster } of things) clusters.set(cluster, []);
  for (const thing of things) clusters.get(thing.cluster)?.push(thing);
  return [...clusters.values()];
}

/** Wilson's interval on the sample size that is left after Kish's design effect. */
export function clusteredShare(things: readonly { hit: boolean; cluster: string }[]): Interval {
  const n = things.length;
  const value = things.filter(({ hit }) => hit).length / n;
  const squares = sum(clustersOf(things).map((own) => sum(own.map(({ hit }) => Number(hit) - value)) ** 2));
  const effective = squares > 0 ? Math.min(n, (value * (1 - value) * n ** 2) / squares) : n;
  return { ...wilson(value * effective, effective), value };
}

function resampledKappas(ratings: readonly Rating[], size: number, distance: Distance): number[] {
  const clusters = clustersOf(ratings).map((own) => own.map(({ a, b }) => a * size + b));
  const random = seededRandom(1);
  return Array.from({ length: RESAMPLES }).flatMap(() => {
    const cells = new Array<number>(size * size).fill(0);
    for (let draw = 0; draw < clusters.length; draw++)
      for (const cell of clusters[Math.floor(random() * clusters.length)] ?? []) cells[cell] = (cells[cell] ?? 0) + 1;
    return (
      kappa(
        Array.from({ length: size }, (_, a) => cells.slice(a * size, (a + 1) * size)),
        distance,
      ) ?? []
    );
  });
}

/**
 * Kappa with a bootstrap over whole clusters. Under four disagreements leave too little to resample, so the
 * lower bound then also allows for as many as Wilson's interval for their share does.
 */
export function kappaInterval(ratings: readonly Rating[], size: number, distance: Distance): Interval | null {
  const matrix = confusion(ratings, size);
  const value = kappa(matrix, distance);
  if (value === null) return null;
  const sorted = ascending(resampledKappas(ratings, size, distance));
  const n = ratings.length;
  const differing = ratings.filter(({ a, b }) => a !== b).length;
  const byChance = 1 - sum(matrix.map((row, a) => sum(row) * sum(matrix.map((other) => other[a] ?? 0)))) / n ** 2;
  const unseen = differing < Z95 ** 2 ? (wilson(differing, n).high - differing / n) / byChance : 0;
  return {
    value,
    low: Math.max(-1, Math.min(value - unseen, quantile(sorted, ALPHA / 2))),
    high: Math.max(value, quantile(sorted, 1 - ALPHA / 2)),
  };
}
