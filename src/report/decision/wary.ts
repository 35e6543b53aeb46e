// A score can be flattered in two ways that more queries do not cure. No pick may rest on either.
import type { Scoring } from '../../core/run.js';
import type { TrialSummary } from '../../core/trial.js';
import { type Column, levelOf } from '../../stats/gap.js';
import { wilson } from '../../stats/intervals.js';
import type { Candidate } from './contest.js';

/** From this share on, chance is a large part of what the rules find. */
const LUCKY = 0.1;
/** Where chance leaves less room than this, what lies above it is too uncertain to be scaled up in full. */
const LEAST_ROOM = 0.25;

export function isLucky(chance?: { value: number | null; low: number | null }): boolean {
  return (chance?.value ?? 0) >= LUCKY && (chance?.low ?? 0) >= LUCKY / 2;
}

/** Whether the headline is what the rules find in the hits. */
export function readsHitsByRules({ headline, method }: Pick<Scoring, 'headline' | 'method'>): boolean {
  if (headline.startsWith('ar@')) return String(method.recall_judge).startsWith('rules');
  return headline.startsWith('hit@') && 'passage_rules' in method && !('qrels' in method);
}

/** The share of other queries' answers that a trial's hits hold. */
export function chanceOf({ facts: { measures } }: TrialSummary): number | null {
  const chance = measures.chance_recall;
  return typeof chance === 'object' && chance[1] > 0 ? chance[0] / chance[1] : null;
}

/** `failed` is its scores with its ungraded trials as wrong, if it has any. Chance is taken out by Abbott's (1925) formula. */
export function waryOf({ scores, units }: Candidate, failed?: Column, chances: Column = []): Candidate['wary'] {
  const { value: luck, n } = levelOf(chances, units);
  if (!failed && luck === 0) return undefined;
  const own = failed ?? scores;
  const share = levelOf(own, units).value;
  const earned = Math.max(0, share - luck) / Math.max(LEAST_ROOM, 1 - luck);
  return {
    scores: own.map((score) => score && (score * earned) / share),
    flatteredBy: n > 0 && isLucky(wilson(luck * n, n)) ? 'chance' : failed && 'ungraded',
  };
}

/** A column of the provider's that people's labels did not correct, moved as far as they move its scores. */
export function asCorrected({ scores, corrected }: Candidate, column: Column): Column {
  return column.map((score, at) => score + ((corrected?.scores[at] ?? Number.NaN) - (scores[at] ?? 0) || 0));
}

/** The candidate with nothing that could flatter it. */
export function warily(candidate: Candidate): Candidate {
  const { wary, corrected } = candidate;
  if (!wary) return candidate;
  return {
    ...candidate,
    scores: wary.scores,
    corrected: corrected && { ...corrected, scores: asCorrected(candidate, wary.scores) },
    wary: undefined,
  };
}
