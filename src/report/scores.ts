import { groupBy, oncePer } from '../core/collections.js';
import { perProvider, rangeOf, type TrialSummary } from '../core/trial.js';
import { weightedMean } from '../stats/clusters.js';
import { mean } from '../stats/describe.js';
import type { RunData } from './data.js';
import { finalsOf } from './finals.js';
import { type Frame, frameOf, unitsOf } from './frame.js';

/** One provider's headline score on each query that it is not left out of. */
export interface Scores {
  byQuery: Map<string, number>;
  /** Every score is that of a single trial, and 0 or 1. */
  binary: boolean;
  /** For each query with something ungraded: its score with that counted as wrong, and as right. */
  ranges?: Map<string, [low: number, high: number]>;
  /** A score is won from the others, so a query that is ungraded for both may hide a loss. */
  opposed?: boolean;
  frame?: Frame;
}

/** Repeats and regions of a query are averaged, never counted as new queries. */
export function scoresOf(trials: readonly TrialSummary[], frame?: Frame): Scores {
  const ranges: Scores['ranges'] = new Map();
  const byQuery = new Map<string, number>();
  let binary = true;
  for (const [queryId, own] of groupBy(trials, (trial) => trial.queryId)) {
    if (own.some(({ state, facts }) => state === 'ungraded' || facts.range)) {
      const side = (at: 0 | 1): number => mean(own.flatMap((trial) => rangeOf(trial)?.[at] ?? []));
      ranges.set(queryId, [side(0), side(1)]);
    }
    const scores = own.map(({ score }) => score).filter((score) => score !== null);
    if (scores.length === 0) continue;
    const score = mean(scores);
    byQuery.set(queryId, score);
    binary &&= (score === 0 || score === 1) && own.every(({ repeat }) => repeat === own[0]?.repeat);
  }
  return { byQuery, binary, ranges, frame };
}

export function meanOf({ byQuery, frame }: Scores): number {
  return weightedMean([...byQuery.values()], unitsOf(frame, byQuery.keys()));
}

function bestPass(trials: TrialSummary[], frame: Frame | undefined): number {
  const passes = [...groupBy(trials, ({ repeat }) => repeat)].map(([repeat, own]) => {
    const scores = scoresOf(own, frame);
    return {
      repeat,
      whole: own.every(({ state }) => state !== 'pending'),
      score: scores.byQuery.size > 0 ? meanOf(scores) : -1,
    };
  });
  return passes.sort((a, b) => Number(b.whole) - Number(a.whole) || b.score - a.score)[0]?.repeat ?? 0;
}

/** Each provider's trials that count under the run's convention for repeats, unanswerable queries included. */
export function countedTrials(data: RunData): Map<string, TrialSummary[]> {
  const [{ run, trials, queries }, finals] = [data, finalsOf(data)];
  const byProvider = perProvider(finals ? trials.filter(finals.counts) : trials);
  if (run.design.reportRepeats === 'mean') return byProvider;
  const pass = (own: TrialSummary[]): TrialSummary[] => {
    const answerable = own.filter(({ queryId }) => !queries.get(queryId)?.unanswerable);
    const chosen = run.design.reportRepeats === 'first' ? 0 : bestPass(answerable, frameOf(data));
    return own.filter(({ repeat }) => repeat === chosen);
  };
  return new Map([...byProvider].map(([name, own]) => [name, pass(own)]));
}

/** Whether a trial is one of those. */
export const countsIn = oncePer((data: RunData): ((trial: TrialSummary) => boolean) => {
  const counts = finalsOf(data)?.counts ?? (() => true);
  if (data.run.design.reportRepeats === 'mean') return counts;
  const passes = new Map([...countedTrials(data)].map(([name, own]) => [name, own[0]?.repeat]));
  return (trial) => passes.get(trial.provider) === trial.repeat && counts(trial);
});

/** Each provider's trials that make its headline: those that count, without the unanswerable queries. */
export function headlineTrials(data: RunData): Map<string, TrialSummary[]> {
  const answerable = ({ queryId }: TrialSummary): boolean => !data.queries.get(queryId)?.unanswerable;
  return new Map([...countedTrials(data)].map(([name, own]) => [name, own.filter(answerable)]));
}
