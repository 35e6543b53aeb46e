import { ascending, quantile, sum } from './describe.js';
import { ALPHA, type Interval, wilson } from './intervals.js';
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

/** Kappa on resamples of whole clusters, each with `added` more ratings whose labels are drawn blindly. */
function resampledKappas(ratings: readonly Rating[], size: number, distance: Distance, added: number): Float64Array {
  const clusters = clustersOf(ratings).map((own) => own.map(({ a, b }) => a * size + b));
  const random = seededRandom(1);
  const kappas = Array.from({ length: RESAMPLES }).flatMap(() => {
    const cells = new Array<number>(size * size).fill(0);
    const add = (cell: number): void => {
      cells[cell] = (cells[cell] ?? 0) + 1;
    };
    for (let draw = 0; draw < clusters.length; draw++) clusters[Math.floor(random() * clusters.length)]?.forEach(add);
    for (let draw = 0; draw < added; draw++) add(Math.floor(random() * cells.length));
    return (
      kappa(
        Array.from({ length: size }, (_, a) => cells.slice(a * size, (a + 1) * size)),
        distance,
      ) ?? []
    );
  });
  return ascending(kappas);
}

/**
 * Kappa with a bootstrap over whole clusters. A bootstrap cannot draw a pair of labels that a small sample
 * lacks, so the interval also covers one with four ratings added, as Agresti and Coull (1998) do for a share.
 */
export function kappaInterval(ratings: readonly Rating[], size: number, distance: Distance): Interval | null {
  const value = kappa(confusion(ratings, size), distance);
  if (value === null) return null;
  const bounds = [0, 4]
    .map((added) => resampledKappas(ratings, size, distance, added))
    .flatMap((sorted) => [quantile(sorted, ALPHA / 2), quantile(sorted, 1 - ALPHA / 2)]);
  return { value, low: Math.min(value, ...bounds), high: Math.max(value, ...bounds) };
}
