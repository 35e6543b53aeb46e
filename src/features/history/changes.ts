import type { Query } from '../../core/query.js';
import { unitsOf } from '../../report/frame.js';
import { type GapTest, type Sampling, testGaps } from '../../report/gap-test.js';
import type { Scores } from '../../report/scores.js';
import { weightedMean } from '../../stats/clusters.js';
import { ALPHA } from '../../stats/intervals.js';
import { holm } from '../../stats/paired.js';

/** A query whose score moved. */
export interface Flip {
  query_id: string;
  query: string;
  base: number;
  next: number;
}

/** One provider's score in two runs, on the queries that both graded. The difference is next − base. */
export interface ScoreChange extends GapTest {
  n: number;
  base: number;
  next: number;
  p_adjusted: number;
  /** Null: no more than noise explains. */
  moved: 'up' | 'down' | null;
  /** The largest moves first. */
  lost: Flip[];
  gained: Flip[];
}

export const isFlip = (gap: number): boolean => Math.abs(gap) > 1e-12;

/** Tests each provider's change, with Holm's correction across them. `queries` are in the order of asking. */
export function scoreChanges(
  sides: { base: Scores; next: Scores }[],
  queries: Pick<Query, 'id' | 'query'>[],
  sampling: Omit<Sampling, 'binary'>,
): (ScoreChange | null)[] {
  const gapOf = ({ base, next }: Flip): number => next - base;
  const tested = sides.flatMap((side, index) => {
    const rows = queries.flatMap(({ id, query }): Flip[] => {
      const [base, next] = [side.base.byQuery.get(id), side.next.byQuery.get(id)];
      return base === undefined || next === undefined ? [] : [{ query_id: id, query, base, next }];
    });
    const binary = side.base.binary && side.next.binary;
    const units = unitsOf(
      side.next.frame,
      rows.map(({ query_id }) => query_id),
    );
    return rows.length > 0
      ? { index, rows, units, result: testGaps(rows.map(gapOf), { ...sampling, binary, units }) }
      : [];
  });
  const adjusted = holm(tested.map(({ result }) => result.p));
  const changes: (ScoreChange | null)[] = sides.map(() => null);
  for (const [place, { index, rows, units, result }] of tested.entries()) {
    const p_adjusted = adjusted[place] ?? 1;
    const [before, after] = [rows.map(({ base }) => base), rows.map(({ next }) => next)];
    const flips = rows.filter((row) => isFlip(gapOf(row)));
    flips.sort((a, b) => Math.abs(gapOf(b)) - Math.abs(gapOf(a)));
    changes[index] = {
      n: rows.length,
      base: weightedMean(before, units),
      next: weightedMean(after, units),
      ...result,
      p_adjusted,
      moved: p_adjusted < ALPHA ? (result.difference.value > 0 ? 'up' : 'down') : null,
      lost: flips.filter((row) => gapOf(row) < 0),
      gained: flips.filter((row) => gapOf(row) > 0),
    };
  }
  return changes;
}
