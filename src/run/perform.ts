import type { QuerySet } from '../core/query.js';
import type { Warning } from '../core/run.js';
import { Session } from '../stages/session.js';
import type { Store } from '../store/store.js';
import { drive } from './drive.js';
import { type Hold, holdOf, localExecutor } from './execute.js';
import { type Job, type Plan, planWork } from './plan.js';

export interface Progress {
  /** `total` counts the trials that this command has to do. */
  providers: { name: string; done: number; errors: number; total: number }[];
  spentUsd: number;
}

/** How a caller follows and steers a command that makes calls. */
export interface Controls {
  /** Sees the plan before anything is spent or stored, and gives whether to go ahead. By default only a free plan does. */
  approve?: (plan: Plan) => boolean | Promise<boolean>;
  /** Called after every trial, with the same object updated. */
  onProgress?: (progress: Progress) => void;
  onWarning?: (warning: Warning) => void;
  /** Stops the work. What is done is stored, and the rest stays pending. */
  signal?: AbortSignal;
}

/** Shows the plan, and if it is approved does what the scoring lacks. Gives whether it went ahead. */
export async function perform(
  store: Store,
  job: Job,
  set: QuerySet,
  controls: Controls,
): Promise<{ plan: Plan; approved: boolean }> {
  const { setup, protocol, run, scoring } = job;
  const { approve = ({ paid }) => !paid, onProgress, onWarning, signal } = controls;
  const { work, plan } = await planWork(store, job);
  if (!(await approve(plan))) return { plan, approved: false };

  const event = { runId: run.id, scoringId: null, data: {}, at: Date.now() };
  await store.sets.save(set, new Date().toISOString());
  await store.runs.save(run);
  await store.runs.saveScoring(scoring);
  if (job.retriesErrors) await store.runs.addEvent({ ...event, kind: 'retry_errors' });
  if (job.resubmits) await store.runs.addEvent({ ...event, kind: 'resubmit' });

  const rows = new Map(setup.contenders.map(({ name }) => [name, { name, done: 0, errors: 0, total: 0 }]));
  for (const { keys } of work) for (const key of keys) (rows.get(key.provider) ?? { total: 0 }).total++;
  const progress: Progress = { providers: [...rows.values()], spentUsd: 0 };
  const holds = new Map<string, Hold>();
  const onHold = (hold: Hold): void => {
    if (holds.has(hold.message)) return;
    holds.set(hold.message, hold);
    onWarning?.({ code: hold.reason, message: hold.message });
  };

  const session = await Session.open(setup, {
    store,
    runId: run.id,
    scoringId: scoring.id,
    fresh: job.isNew,
    signal,
    onWarning,
  });
  try {
    for (const stage of work.length > 0 ? protocol.stages : []) await stage.before?.(session);
    onProgress?.(progress);
    await drive(session, localExecutor(session, protocol, scoring.id), work, {
      onHold,
      onTrial({ provider, facts }) {
        const row = rows.get(provider);
        if (row) Object.assign(row, { done: row.done + 1, errors: row.errors + (facts.failure ? 1 : 0) });
        progress.spentUsd = session.ledger.spentUsd;
        onProgress?.(progress);
      },
    });
  } catch (error) {
    onHold(holdOf(error));
  } finally {
    await session.close();
  }
  if (holds.size === 0) await store.runs.saveScoring({ ...scoring, complete: true });
  else
    await store.runs.addEvent({
      ...event,
      scoringId: scoring.id,
      kind: 'stopped',
      data: { holds: [...holds.values()].slice(0, 20) },
      at: Date.now(),
    });
  return { plan, approved: true };
}
