import type { TrialSummary } from '../../../core/trial.js';
import { count, grouped } from '../../../core/words.js';
import type { RunData } from '../../../report/data.js';
import { holdsIn } from '../../../report/warnings.js';

/** Up to this share of a provider's trials may be ungraded in a run that counts as fully measured. */
const TOLERATED = 0.05;

/** The ungraded trials that should have had a grade. A row that gives the rules nothing to check never has one. */
export function missingGrades({ trials, queries, scoring }: RunData): Set<TrialSummary> {
  const graded = new Set(trials.filter(({ score }) => score !== null).map(({ queryId }) => queryId));
  const byModel = Array.isArray(scoring.method.judge);
  return new Set(
    trials.filter(({ state, queryId }) => {
      const { unanswerable, answers = [] } = queries.get(queryId) ?? {};
      return state === 'ungraded' && !unanswerable && (byModel || answers.length > 0 || graded.has(queryId));
    }),
  );
}

function whyPending({ events }: RunData, provider: string): string {
  const causes = holdsIn(events).map(({ message }) => message);
  return causes.find((cause) => cause.includes(provider)) ?? causes[0] ?? 'The run has not finished.';
}

/** Why the run did not measure this provider fully, if it did not. */
export function gapIn(data: RunData, provider: string, missing: Set<TrialSummary>): string | undefined {
  const own = data.trials.filter((trial) => trial.provider === provider && trial.state !== 'skipped');
  const outOf = (some: TrialSummary[]): string => `${grouped(some.length)} of ${count(own.length, 'trial')}`;
  const pending = own.filter(({ state }) => state === 'pending');
  if (pending.length > 0) return `${outOf(pending)} pending. ${whyPending(data, provider)}`;
  const graded = own.filter(({ score }) => score !== null).length;
  const ungraded = graded === 0 ? own : own.filter((trial) => missing.has(trial));
  if (graded > 0 && ungraded.length <= TOLERATED * (graded + ungraded.length)) return undefined;
  return `${outOf(ungraded)} ungraded. ${ungraded[0]?.facts.ungraded ?? ''}`.trim();
}
