import { groupBy } from '../core/collections.js';
import type { Run } from '../core/run.js';
import { isMade, keyOf, type TrialSummary } from '../core/trial.js';
import { sum } from '../stats/describe.js';
import type { SearchAttempt } from '../store/exchanges.js';
import type { Store } from '../store/store.js';
import type { Frame } from './frame.js';
import { quantileMetric, valuesByQuery } from './quantiles.js';
import type { Metric } from './types.js';

/** The search attempts that a trial's facts say nothing of, by trial. */
export type Attempts = Map<string, SearchAttempt[]>;

export async function attemptsIn(store: Store, { id, design }: Pick<Run, 'id' | 'design'>): Promise<Attempts> {
  const own = await store.exchanges.unusualAttempts(id);
  // A setup that shares a reply would have waited as long for it.
  const shared = Object.entries(design.tuning?.shares ?? {}).flatMap(([provider, source]) =>
    own.flatMap((attempt) => (attempt.provider === source ? { ...attempt, provider } : [])),
  );
  return groupBy([...own, ...shared], keyOf);
}

/** The steps that follow a job which is under way. The job's own time covers them. */
const FOLLOW_UP = /(^| )(poll \d+|turn \d+|cancel)$/;

/** Each call's attempts, in order. After `--retry-errors` only the last round counts, as it does for the score. */
function callsOf(attempts: SearchAttempt[]): SearchAttempt[][] {
  const starts = attempts.filter(({ step }) => !FOLLOW_UP.test(step));
  return [...groupBy(starts, ({ step }) => step).values()].map((own) => {
    const last = own.findLastIndex(({ outcome, round }) => outcome === 'error' && round < (own.at(-1)?.round ?? 0));
    return own.slice(last + 1);
  });
}

/** How long a caller waited for each of a trial's calls: all its attempts, without our back-off between them. */
export function waitsOf(trial: TrialSummary, all: Attempts): number[] {
  const { latenciesMs, failure, retried } = trial.facts;
  const attempts = all.size > 0 ? all.get(keyOf(trial)) : undefined;
  if (!attempts) return latenciesMs;
  const waits = [...latenciesMs];
  for (const call of callsOf(attempts)) {
    const end = call.findIndex(({ outcome }) => outcome === 'ok' || outcome === 'error');
    const [last, counted] = [call[end], call.slice(0, end + 1)];
    // A refused key is no wait of a caller's.
    const lost = sum(counted.map(({ outcome, latencyMs }) => (outcome === 'ok' || outcome === 'held' ? 0 : latencyMs)));
    const at = last?.outcome === 'ok' ? Math.max(0, latenciesMs.indexOf(last.latencyMs)) : -1;
    if (at >= 0 && at < latenciesMs.length) waits[at] = (waits[at] ?? 0) + lost;
    else if (last?.outcome === 'error' && (failure || !retried)) waits.push(lost);
  }
  const followed = attempts.filter(({ step, round }) => FOLLOW_UP.test(step) && round === attempts.at(-1)?.round);
  const [first, final] = [followed[0], followed.at(-1)];
  // A job that failed or never ended has no latency, but it was waited for.
  return waits.length === 0 && failure && first && final
    ? [final.startedAt + final.latencyMs - first.startedAt]
    : waits;
}

export function waitMetrics(
  trials: readonly TrialSummary[],
  attempts: Attempts,
  frame?: Frame,
): Record<'wait_p50_ms' | 'wait_p95_ms', Metric> {
  const waits = valuesByQuery(trials, (trial) => (isMade(trial) ? waitsOf(trial, attempts) : []));
  return { wait_p50_ms: quantileMetric(waits, 0.5, frame), wait_p95_ms: quantileMetric(waits, 0.95, frame) };
}

/** Another setup may have made a search under the name of one that had left the race. */
const attemptsOf = (trial: TrialSummary, attempts: Attempts): SearchAttempt[] =>
  (trial.state !== 'skipped' && attempts.get(keyOf(trial))) || [];

function callsIn(trials: readonly TrialSummary[], attempts: Attempts): SearchAttempt[][] {
  return attempts.size > 0 ? trials.flatMap((trial) => callsOf(attemptsOf(trial, attempts))) : [];
}

/** The calls that timed out or failed and were attempted again. */
export function retriedCalls(trials: readonly TrialSummary[], attempts: Attempts): number {
  return callsIn(trials, attempts).filter((call) => call.some(({ outcome }) => outcome === 'again')).length;
}

/** The attempts that were told to slow down. */
export function throttledCalls(trials: readonly TrialSummary[], attempts: Attempts): number {
  const all = attempts.size > 0 ? trials.flatMap((trial) => attemptsOf(trial, attempts)) : [];
  return all.filter(({ outcome }) => outcome === 'throttled').length;
}

/** Whether a call still waits for a key that works, or for credit. */
export function isLockedOut(trials: readonly TrialSummary[], attempts: Attempts): boolean {
  const pending = trials.filter(({ state }) => state === 'pending');
  return callsIn(pending, attempts).some((call) => call.at(-1)?.outcome === 'held');
}
