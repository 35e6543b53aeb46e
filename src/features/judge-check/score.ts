import type { Metric } from '../../report/types.js';
import { type Agreement, agreementOf, shareOf } from '../review/index.js';
import type { LabelledRow } from './labelled.js';
import type { Scale } from './scales.js';

/** What a judge made of one row. */
export interface Ruling {
  /** Null if it gave none. */
  label: string | null;
  reason: string;
}

interface Listed {
  line: number;
  id: string;
  query: string;
  answers?: string[];
  /** The answer, the passage or the claim. */
  text: string;
  human: string;
  judge: string | null;
  reason: string;
}

/** A judge against human labels. A figure that is undefined is null. */
export interface JudgeCheck {
  judge: string;
  kind: Scale['kind'];
  /** The rows that the judge labelled. */
  n: number;
  agreement: number | null;
  kappa: number | null;
  /** With quadratic weights, for grades from 0 to 3. */
  weighted_kappa?: number | null;
  /** For grades: on whether the grade is at least 2. */
  binary_kappa?: number | null;
  /** Rows that the judge accepts and people do not; and the reverse. */
  false_accepts: number;
  false_rejects: number;
  /** Each figure with its 95% interval. The two rates are shares of all `n` rows. */
  intervals: Record<string, Metric>;
  /** People in rows, the judge in columns. */
  confusion: Agreement['confusion'];
  disagreements: Listed[];
  /** Rows that got no label. They count neither for the judge nor against it. */
  ungraded: Listed[];
  /** Rows that were not reached, as when the budget ran out. */
  pending: number;
  cost_usd: number | null;
}

/** `rulings` runs parallel to `rows`. Rows of one query count as one unit in the intervals. */
export function scoreJudge(
  scale: Scale,
  rows: LabelledRow[],
  rulings: (Ruling | undefined)[],
): Omit<JudgeCheck, 'judge' | 'cost_usd'> {
  const listed = rows.flatMap(({ line, query: { id, query, answers }, text, human }, index): Listed[] => {
    const ruling = rulings[index];
    return ruling ? [{ line, id, query, answers, text, human, judge: ruling.label, reason: ruling.reason }] : [];
  });
  const pairs = listed.flatMap(({ human, judge, query }) => (judge === null ? [] : { a: human, b: judge, query }));
  const graded = scale.kind === 'passage';
  const { n, agreement, kappa, weighted_kappa, confusion } = agreementOf(pairs, scale.labels, graded);
  const accepts = (label: string): boolean => (graded ? Number(label) >= 2 : label === scale.labels.at(-1));
  const errors = (byJudge: boolean) =>
    pairs.map(({ a, b, query }) => ({ hit: accepts(b) === byJudge && accepts(a) !== byJudge, cluster: query }));
  const binary = graded
    ? agreementOf(
        pairs.map(({ a, b, query }) => ({ a: `${accepts(a)}`, b: `${accepts(b)}`, query })),
        [],
        false,
      ).kappa
    : undefined;
  return {
    kind: scale.kind,
    n,
    agreement: agreement.value,
    kappa: kappa.value,
    ...(weighted_kappa && binary ? { weighted_kappa: weighted_kappa.value, binary_kappa: binary.value } : {}),
    false_accepts: errors(true).filter(({ hit }) => hit).length,
    false_rejects: errors(false).filter(({ hit }) => hit).length,
    intervals: {
      agreement,
      kappa,
      ...(weighted_kappa && binary ? { weighted_kappa, binary_kappa: binary } : {}),
      false_accept_rate: shareOf(errors(true)),
      false_reject_rate: shareOf(errors(false)),
    },
    confusion,
    disagreements: listed.filter(({ human, judge }) => judge !== null && judge !== human),
    ungraded: listed.filter(({ judge }) => judge === null),
    pending: rows.length - listed.length,
  };
}
