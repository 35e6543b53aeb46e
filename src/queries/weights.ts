import type { Query } from '../core/query.js';

/** What a second pass over the log finds for one query. */
export interface Traffic {
  count: number;
  /** Its count times the time at which the draw stopped, summed over the types that it was asked under. */
  exposure: number;
}

const rounded = (weight: number): number => Number(weight >= 1 ? weight.toFixed(2) : weight.toPrecision(3));

/**
 * Gives each drawn row its count over its chance of being drawn (Horvitz and Thompson). With the others' times held
 * fixed, that chance is 1 − exp(−exposure), which makes the weights unbiased (Cohen and Kaplan's rank conditioning).
 *
 * The weights of `kept` rows are one estimate of the whole log. Their own counts with the new rows' weights are a
 * second. Both are unbiased, so they are mixed in proportion to the rows behind each.
 */
export function weighed(kept: Query[], drawn: Query[], trafficOf: (row: Query) => Traffic, searches: number): Query[] {
  const earlier = kept.flatMap(({ weight }) => weight ?? []);
  const isCensus = drawn.every((row) => trafficOf(row).exposure === Number.POSITIVE_INFINITY);
  const share = isCensus ? 0 : earlier.length / (earlier.length + drawn.length);
  const scale = searches / earlier.reduce((sum, weight) => sum + weight, 0);
  return [
    ...kept.map((row) => {
      const weight = (row.weight ? share * row.weight * scale : 0) + (1 - share) * trafficOf(row).count;
      return { ...row, weight: rounded(weight) || undefined };
    }),
    ...drawn.map((row) => {
      const { count, exposure } = trafficOf(row);
      return { ...row, weight: rounded(((1 - share) * count) / -Math.expm1(-exposure)) };
    }),
  ];
}
