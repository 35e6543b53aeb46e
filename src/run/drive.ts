import pLimit from 'p-limit';
import { groupBy } from '../core/collections.js';
import { messageOf, Pending } from '../core/errors.js';
import type { TrialKey, TrialSummary } from '../core/trial.js';
import { type Hold, holdOf } from '../engine/controls.js';
import type { Session } from '../engine/session.js';
import { tuningRace } from '../features/tuning/race/race.js';
import { type Executor, searchWindow } from './execute.js';
import { Lockstep } from './lockstep.js';
import { isRacing, type Job, type QueryWork } from './plan.js';
import { stoppingRace } from './race.js';

export interface DriveEvents {
  onTrial(trial: TrialSummary): void;
  onSkip(key: TrialKey): void;
  onHold(hold: Hold): void;
}

/** Walks all providers through the queries side by side, each at its own pace unless they must keep in lockstep. */
export async function drive(
  session: Session,
  job: Job,
  executor: Executor,
  work: QueryWork[],
  { onTrial, onSkip, onHold }: DriveEvents,
): Promise<void> {
  const { budget, providers, stopped } = session;
  let crash: { error: unknown } | undefined;
  const guard = (task: Promise<unknown>): Promise<void> =>
    task.then(
      () => {},
      (error: unknown) => {
        crash ??= { error };
        session.stop(new Pending('interrupted', messageOf(error)));
      },
    );

  const windows = new Map(providers.map((provider) => [provider.name, executor.window(provider)]));
  const { tuning } = job.run.design;
  const race = !isRacing(job) ? null : tuning ? tuningRace(session, job, tuning) : stoppingRace(session, job);
  // Whatever is under way when a race without rounds is decided is paid for in vain, so it keeps less under way.
  const lead = Math.max(
    ...(race && !race.endsRound ? providers.map((it) => searchWindow(session, it)) : windows.values()),
  );
  const lockstep = budget || race ? new Lockstep(session, job.scoring, work, { lead, race, onHold, guard }) : null;
  const left = work.map(({ keys }) => keys.length);
  const pooling = pLimit(lead);
  const endings: Promise<void>[] = [];

  const end = async (index: number, item: QueryWork): Promise<void> => {
    try {
      if ((lockstep && !(await lockstep.admitted(index))) || !item.pooled || stopped.aborted) return;
      const hold = await pooling(() => executor.pool(item.query));
      if (hold) onHold(hold);
    } finally {
      lockstep?.end(index, item);
    }
  };

  const runOne = async (index: number, item: QueryWork, key: TrialKey): Promise<void> => {
    try {
      if ((lockstep && !(await lockstep.admitted(index))) || stopped.aborted) return;
      if (lockstep?.skips(key, item)) return onSkip(key);
      const { trial, hold } = await executor.trial(key, item.query);
      if (hold) onHold(hold);
      else if (trial) onTrial(trial);
    } finally {
      left[index] = (left[index] ?? 0) - 1;
      if (left[index] === 0 && (item.pooled || lockstep)) endings.push(guard(end(index, item)));
    }
  };

  const trials = work.flatMap((item, index) => item.keys.map((key) => ({ index, item, key })));
  const lanes = [...groupBy(trials, ({ key }) => `${key.provider}\n${key.region}`).values()].flatMap((lane) => {
    const queue = lane.values();
    return Array.from({ length: windows.get(lane[0]?.key.provider ?? '') ?? 1 }, async () => {
      for (const { index, item, key } of queue) await guard(runOne(index, item, key));
    });
  });
  for (const [index, item] of work.entries()) if (item.keys.length === 0) endings.push(guard(end(index, item)));
  await Promise.all(lanes);
  await Promise.all(endings);
  await lockstep?.drain();
  if (crash) throw crash.error;
  if (stopped.aborted) onHold(holdOf(stopped.reason));
}
