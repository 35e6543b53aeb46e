import type { Warning } from '../../../core/run.js';
import { percent } from '../../../core/words.js';
import type { Metric, Pair } from '../../../report/types.js';
import { mean } from '../../../stats/describe.js';
import { wilson } from '../../../stats/intervals.js';
import { shareOf } from '../../review/index.js';
import type { Duel } from '../facts.js';
import { POINTS } from '../preference.js';

/** Outputs within this ratio are of one length. */
const SAME_LENGTH = 1.1;

/** One comparison, from one provider's side. */
export interface Meeting extends Duel {
  provider: string;
  queryId: string;
  /** The judge's own result, whatever people said since. */
  byJudge: Duel['result'];
}

export interface Leanings {
  /** Of the judge's readings that named a winner, the share that named the output shown first. A fair judge gives a half. */
  first_position: Metric;
  /** Of the comparisons that the judge decided between outputs of different lengths, the share that the longer won. */
  longer_text: Metric;
}

function lengthOf({ judged }: Meeting): 'longer' | 'shorter' | 'same' {
  const [own, rival] = judged?.lengths ?? [0, 0];
  return own > SAME_LENGTH * rival ? 'longer' : rival > SAME_LENGTH * own ? 'shorter' : 'same';
}

/** `meetings` has each comparison once. */
export function leaningsIn(meetings: Meeting[]): Leanings {
  const readings = meetings.flatMap(({ judged, queryId: cluster }) => {
    const [first, second] = judged?.positions ?? [0, 0];
    return Array.from({ length: first + second }, (_, at) => ({ hit: at < first, cluster }));
  });
  const decided = meetings.filter((it) => lengthOf(it) !== 'same' && (it.byJudge === 'win' || it.byJudge === 'loss'));
  return {
    first_position: shareOf(readings),
    longer_text: shareOf(
      decided.map((it) => ({ hit: (it.byJudge === 'win') === (lengthOf(it) === 'longer'), cluster: it.queryId })),
    ),
  };
}

export function positionWarnings({ first_position: { value, low, high } }: Leanings): Warning[] {
  if (value === null || ((low ?? 0) <= 0.6 && (high ?? 1) >= 0.4)) return [];
  const message = `The comparing judge chose the output shown ${value > 0.5 ? 'first' : 'second'} in ${percent(Math.max(value, 1 - value))} of the readings that named a winner. Both orders are read, so this favours no provider, but it turns real gaps into ties. Try another judge.`;
  return [{ code: 'position_bias', message }];
}

/**
 * Whether a lead could be all length. The comparisons are weighted as if each side had been the longer equally often.
 * Length explains the lead if that removes half of it, or leaves too little evidence to confirm it.
 */
function restsOnLength(meetings: Meeting[]): boolean {
  const pointsOf = (own: Meeting[]): number[] => own.flatMap(({ result }) => (result ? POINTS[result] : []));
  const where = (length: string): number[] => pointsOf(meetings.filter((it) => lengthOf(it) === length));
  const [longer, shorter, same] = [where('longer'), where('shorter'), where('same')];
  const lead = mean(pointsOf(meetings)) - 0.5;
  if (!(lead > 0) || longer.length <= shorter.length || mean(longer) <= 0.5) return false;
  // The mean of the two sides' means is as precise as this many comparisons.
  const crossed = (4 * longer.length * shorter.length) / (longer.length + shorter.length);
  const n = crossed + same.length;
  if (n === 0) return true;
  const won = (crossed && (crossed * (mean(longer) + mean(shorter))) / 2) + (same.length && same.length * mean(same));
  return won / n - 0.5 < lead / 2 || (n < meetings.length / 2 && wilson(won, n).low <= 0.5);
}

/** The clear wins that length alone would explain. */
export function winsByLength(pairs: Pair[], meetings: Meeting[]): { winner: string; loser: string; longer: number }[] {
  const wins = pairs.flatMap(({ a, b, winner }) => (winner ? { winner, loser: winner === a ? b : a } : []));
  return wins.flatMap(({ winner, loser }) => {
    const own = meetings.filter(({ provider, rival, judged }) => judged && provider === winner && rival === loser);
    if (!restsOnLength(own)) return [];
    return { winner, loser, longer: own.filter((it) => lengthOf(it) === 'longer').length / own.length };
  });
}
