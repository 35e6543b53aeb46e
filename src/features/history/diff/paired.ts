import type { ProviderRecord } from '../../../core/run.js';
import type { TrialSummary } from '../../../core/trial.js';
import type { RunData } from '../../../report/data.js';
import { frameOf } from '../../../report/frame.js';
import { headlineTrials, type Scores, scoresOf } from '../../../report/scores.js';
import { waitMetrics } from '../../../report/waits.js';
import { type Difference, matchProviders, matchQueries, PATIENCE, settingDifferences } from '../differences.js';
import type { Side } from './figures.js';

/** Answer recall at a depth that both runs reached owes nothing to these. */
const AFTER_THE_SEARCH = /^(results|read_results|answer_model|answer(_\w+)?_prompt)$/;

/** The headline if it still means the same; else the deepest answer recall that does. */
function comparableMetric(base: RunData, next: RunData, differences: Difference[]): string | null {
  const changing = differences.filter(({ changes_scores }) => changes_scores);
  if (changing.length === 0) return next.scoring.headline;
  if (!changing.every(({ setting }) => AFTER_THE_SEARCH.test(setting))) return null;
  const [before, after] = [base, next].map(
    ({ trials }) => new Set(trials.flatMap(({ facts }) => Object.keys(facts.measures))),
  );
  const depths = [...(after ?? [])].filter((name) => /^ar@\d+$/.test(name) && before?.has(name));
  return depths.sort((a, b) => Number(b.slice(3)) - Number(a.slice(3)))[0] ?? null;
}

/** What two runs have in common: each provider's trials on both sides, under the next run's ids, and the score to compare. */
export function pairRuns(base: RunData, next: RunData) {
  const differences = settingDifferences(base, next);
  const metric = comparableMetric(base, next, differences);
  const whole = !differences.some(({ changes_scores }) => changes_scores);
  const failuresLeftOut = differences.some(({ setting }) => PATIENCE.test(setting));
  const matched = matchQueries(base, next);
  const nextIds = new Map([...matched].map(([id, earlier]) => [earlier.id, id]));
  const [baseTrials, nextTrials] = [headlineTrials(base), headlineTrials(next)];
  // Today's traffic and clusters hold for both runs.
  const frame = frameOf(next);
  const baseFrame = frame && new Map([...frame].map(([id, unit]) => [matched.get(id)?.id ?? '', unit]));
  const before = (record: ProviderRecord): Side => ({
    record,
    frame,
    trials: (baseTrials.get(record.name) ?? []).flatMap((trial) => {
      const queryId = nextIds.get(trial.queryId);
      return queryId === undefined ? [] : { ...trial, queryId };
    }),
    waits: (trials) =>
      waitMetrics(
        trials.map((trial) => ({ ...trial, queryId: matched.get(trial.queryId)?.id ?? '' })),
        base.attempts,
        baseFrame,
      ),
  });
  const after = (record: ProviderRecord): Side => ({
    record,
    frame,
    trials: nextTrials.get(record.name) ?? [],
    waits: (trials) => waitMetrics(trials, next.attempts, frame),
  });
  const sides = matchProviders(base, next).map(([earlier, later]): [Side, Side] => [before(earlier), after(later)]);

  const scoreOf = ({ score, state, facts }: TrialSummary): number | null => {
    if (metric === null || state === 'pending' || (failuresLeftOut && facts.failure)) return null;
    const value = whole ? score : facts.measures[metric];
    return typeof value === 'number' ? value : null;
  };
  const scoresIn = ({ trials }: Side, measured = scoreOf): Scores =>
    scoresOf(
      trials.map((trial) => ({ ...trial, score: measured(trial) })),
      frame,
    );
  return { differences, metric, whole, failuresLeftOut, matched, nextIds, sides, scoreOf, scoresIn };
}
