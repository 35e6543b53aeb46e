import { groupBy } from '../../../core/collections.js';
import type { Warning } from '../../../core/run.js';
import { isMade, type TrialSummary } from '../../../core/trial.js';
import { count, listOf, percent } from '../../../core/words.js';
import type { RunData } from '../../../report/data.js';
import { comparedIn } from '../../../report/finals.js';
import { pairsOn } from '../../../report/pairs.js';
import type { ReportPart } from '../../../report/part.js';
import { headlineTrials } from '../../../report/scores.js';
import { totalOf } from '../../../report/tally.js';
import type { CoreReport, Pair } from '../../../report/types.js';
import { WINNERS } from '../facts.js';
import { PREFERENCE, resultFor, withPreference } from '../preference.js';
import { type Leanings, leaningsIn, type Meeting, positionWarnings, winsByLength } from './leanings.js';
import { type Ending, endings } from './tally.js';

/** How the comparisons between two providers ended, as `a` has them. */
export interface HeadToHead {
  a: string;
  b: string;
  wins: number;
  ties: number;
  losses: number;
  both_failed: number;
  ungraded: number;
}

export interface Comparisons extends Leanings {
  head_to_head: HeadToHead[];
  /** The paired tests on `preference`. Where that is the headline, they are the report's `pairs`. */
  pairs: Pair[];
}

function meetingsOf({ provider, queryId, facts }: TrialSummary): Meeting[] {
  return (facts.duels ?? []).map((duel) => {
    const label = facts.judged?.find(({ subject }) => subject === duel.judged?.subject)?.label;
    const byJudge = duel.judged ? resultFor(duel.judged.side, WINNERS.find((it) => it === label) ?? null) : null;
    return { ...duel, provider, queryId, byJudge };
  });
}

/** After a race, only the finalists' meetings on the confirming queries count. */
function headToHead(data: RunData): HeadToHead[] {
  const providers = comparedIn(data);
  return providers.flatMap(({ name: a }, at) =>
    providers.slice(at + 1).map(({ name: b }) => {
      const total = (ending: Ending): number => totalOf(endings, data, a, `${ending} ${b}`);
      const decided = { wins: total('win'), ties: total('tie'), losses: total('loss') };
      return { a, b, ...decided, both_failed: total('failed'), ungraded: total('open') };
    }),
  );
}

/** A verdict can be settled on a lead that the two-sided test still calls a tie. */
function withSettledPicks({ pairs, verdicts }: CoreReport): Pair[] {
  const picks = verdicts.flatMap(({ status, pick }) => (status === 'settled' && pick) || []);
  return pairs.map((pair) => ({
    ...pair,
    winner: pair.winner ?? picks.find((it) => it === pair.a || it === pair.b) ?? null,
  }));
}

function lengthWarnings(pairs: Pair[], meetings: Meeting[]): Warning[] {
  return [...groupBy(winsByLength(pairs, meetings), ({ winner }) => winner)].map(([winner, wins]) => ({
    code: 'length_bias',
    message: `Length alone would explain why ${winner} is preferred to ${listOf(wins.map(({ loser }) => loser))}. Its output was the longer in ${listOf(wins.map(({ longer }) => percent(longer)))} of their comparisons, and with length evened out its lead is not shown. Compare some yourself: "searchproof review --kind comparisons".`,
  }));
}

/** As the headline, such trials are ungraded and reported so. Beside it, nothing else would tell of them. */
function unreadWarnings(rows: HeadToHead[]): Warning[] {
  const unread = rows.filter(({ ungraded }) => ungraded > 0);
  const where = unread.map(({ a, b, ungraded }) => `${count(ungraded, 'comparison')} of ${a} with ${b}`);
  const message = `The judge gave no winner in ${listOf(where)}, so preference leaves those trials out. Decide them with "searchproof review --kind comparisons --queue".`;
  return unread.length > 0 ? [{ code: 'ungraded_comparisons', message }] : [];
}

export const comparePart: ReportPart<{ comparisons: Comparisons }> = async (data, core) => {
  if (!('compare_prompt' in data.scoring.method)) return {};
  const isHeadline = data.scoring.headline === PREFERENCE;
  const scored = (trial: TrialSummary): TrialSummary => withPreference(trial, true, { ungraded: '', found: true });
  const counted = new Map([...headlineTrials(data)].map(([name, own]) => [name, own.filter(isMade).map(scored)]));
  const meetings = [...counted.values()].flat().flatMap(meetingsOf);
  const pairs = isHeadline ? core.pairs : pairsOn(data, counted, PREFERENCE);
  const leanings = leaningsIn(meetings.filter(({ judged }) => judged?.side === 'A'));
  const head_to_head = headToHead(data);
  const message =
    'A preference is not correctness: with no gold answer, the judge can prefer a wrong output. To move on to gold, run "searchproof queries propose".';
  return {
    fields: { comparisons: { head_to_head, pairs, ...leanings } },
    warnings: [
      ...(isHeadline ? [{ code: 'preference_only', message }] : unreadWarnings(head_to_head)),
      ...lengthWarnings(isHeadline ? withSettledPicks(core) : pairs, meetings),
      ...positionWarnings(leanings),
    ],
  };
};
