import { groupBy } from '../core/collections.js';
import { messageOf, Pending } from '../core/errors.js';
import type { Query } from '../core/query.js';
import type { TrialKey, TrialSummary } from '../core/trial.js';
import { Semaphore } from '../http/semaphore.js';
import type { Session } from '../stages/session.js';
import { type Executor, type Hold, holdOf } from './execute.js';

/** What is left to do for one query. */
export interface QueryWork {
  query: Query;
  keys: TrialKey[];
  /** Its trials are pooled once they are all done. */
  pooled: boolean;
  /** What the budget sets aside before any of it starts. */
  worstUsd: number;
}

export interface DriveEvents {
  onTrial(trial: TrialSummary): void;
  onHold(hold: Hold): void;
}

/**
 * Walks all providers through the queries side by side, each at its own pace. Under a budget a
 * query starts for all of them or for none, and no provider runs far ahead of the slowest.
 */
export async function drive(
  session: Session,
  executor: Executor,
  work: QueryWork[],
  { onTrial, onHold }: DriveEvents,
): Promise<void> {
  const { budget, contenders, stopped } = session;
  const windows = new Map(contenders.map((contender) => [contender.name, executor.window(contender)]));
  const lead = Math.max(...windows.values());
  const left = work.map(({ keys }) => keys.length);
  const pooling = new Semaphore(lead);
  const endings: Promise<void>[] = [];
  let crash: { error: unknown } | undefined;

  const guarded = (task: Promise<unknown>): Promise<void> =>
    task.then(
      () => {},
      (error: unknown) => {
        crash ??= { error };
        session.stop(new Pending('interrupted', messageOf(error)));
      },
    );

  const admissions: Promise<boolean>[] = [];
  const ended: Promise<void>[] = [];
  const announceEnd: (() => void)[] = [];
  const admit = async (index: number, { query, worstUsd }: QueryWork): Promise<boolean> => {
    if (index > 0 && !(await admissions[index - 1])) return false;
    await ended[index - lead];
    if (stopped.aborted) return false;
    try {
      await budget?.admit(query.id, worstUsd);
      return true;
    } catch (error) {
      onHold(holdOf(error));
      return false;
    }
  };
  const admitted = (index: number): Promise<boolean> | boolean => {
    if (!budget) return true;
    for (let next = admissions.length, item = work[next]; item && next <= index; item = work[++next]) {
      ended.push(new Promise((resolve) => announceEnd.push(resolve)));
      admissions.push(admit(next, item));
    }
    return admissions[index] ?? false;
  };

  const end = async (index: number, { query, pooled }: QueryWork): Promise<void> => {
    try {
      if (!pooled || stopped.aborted || !(await admitted(index))) return;
      const { hold } = await pooling.use(() => executor.pool(query));
      if (hold) onHold(hold);
    } finally {
      budget?.release(query.id);
      announceEnd[index]?.();
    }
  };

  const runOne = async (index: number, item: QueryWork, key: TrialKey): Promise<void> => {
    try {
      if (stopped.aborted || !(await admitted(index))) return;
      const { trial, hold } = await executor.trial(key, item.query);
      if (hold) onHold(hold);
      else onTrial(trial);
    } finally {
      left[index] = (left[index] ?? 0) - 1;
      if (left[index] === 0 && (item.pooled || budget)) endings.push(guarded(end(index, item)));
    }
  };

  const trials = work.flatMap((item, index) => item.keys.map((key) => ({ index, item, key })));
  const lanes = [...groupBy(trials, ({ key }) => `${key.provider}\n${key.region}`).values()].flatMap((lane) => {
    const queue = lane.values();
    return Array.from({ length: windows.get(lane[0]?.key.provider ?? '') ?? 1 }, async () => {
      for (const { index, item, key } of queue) await guarded(runOne(index, item, key));
    });
  });
  for (const [index, item] of work.entries()) if (item.keys.length === 0) endings.push(guarded(end(index, item)));
  await Promise.all(lanes);
  await Promise.all(endings);
  if (crash) throw crash.error;
  if (stopped.aborted) onHold(holdOf(stopped.reason));
}
