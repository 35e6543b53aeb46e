import { groupBy } from '../core/collections.js';
import type { TrialSummary } from '../core/trial.js';
import { mean } from '../stats/describe.js';
import type { RunData } from './data.js';

/** One provider's headline score on each query that it is not left out of. */
export interface Scores {
  byQuery: Map<string, number>;
  /** Every score is that of a single trial, and 0 or 1. */
  binary: boolean;
}

/** Repeats and regions of a query are averaged, never counted as new queries. */
export function scoresOf(trials: readonly TrialSummary[]): Scores {
  const byQuery = new Map<string, number>();
  let binary = true;
  for (const [queryId, own] of groupBy(trials, (trial) => trial.queryId)) {
    const scores = own.map(({ score }) => score).filter((score) => score !== null);
    if (scores.length === 0) continue;
    const score = mean(scores);
    byQuery.set(queryId, score);
    binary &&= (score === 0 || score === 1) && own.every(({ repeat }) => repeat === own[0]?.repeat);
  }
  return { byQuery, binary };
}

function bestPass(trials: TrialSummary[]): number {
  const passes = [...groupBy(trials, ({ repeat }) => repeat)].map(([repeat, own]) => {
    const scores = [...scoresOf(own).byQuery.values()];
    return {
      repeat,
      whole: own.every(({ state }) => state !== 'pending'),
      score: scores.length > 0 ? mean(scores) : -1,
    };
  });
  return passes.sort((a, b) => Number(b.whole) - Number(a.whole) || b.score - a.score)[0]?.repeat ?? 0;
}

/** Each provider's trials that count under the run's convention for repeats, unanswerable queries included. */
export function countedTrials({ run, trials, queries }: RunData): Map<string, TrialSummary[]> {
  const byProvider = groupBy(trials, ({ provider }) => provider);
  if (run.design.reportRepeats === 'mean') return byProvider;
  for (const [name, own] of byProvider) {
    const pass =
      run.design.reportRepeats === 'first'
        ? 0
        : bestPass(own.filter(({ queryId }) => !queries.get(queryId)?.unanswerable));
    byProvider.set(
      name,
      own.filter(({ repeat }) => repeat === pass),
    );
  }
  return byProvider;
}

/** Each provider's trials that make its headline: those that count, without the unanswerable queries. */
export function headlineTrials(data: RunData): Map<string, TrialSummary[]> {
  const answerable = ({ queryId }: TrialSummary): boolean => !data.queries.get(queryId)?.unanswerable;
  return new Map([...countedTrials(data)].map(([name, own]) => [name, own.filter(answerable)]));
}
