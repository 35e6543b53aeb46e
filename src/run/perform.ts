import { requireCurrent } from '../config/decision.js';
import { Pending } from '../core/errors.js';
import { type Controls, type Hold, holdOf, isApproved, type Progress } from '../engine/controls.js';
import type { Plan } from '../engine/plan.js';
import { Session, type SessionOptions } from '../engine/session.js';
import { buildReport } from '../protocols/composed.js';
import type { Report } from '../report/types.js';
import { holdsIn } from '../report/warnings.js';
import type { Store } from '../store/store.js';
import { obeyCancel } from './cancel.js';
import { type DriveEvents, drive } from './drive.js';
import { type Executor, localExecutor } from './execute.js';
import { withForecast } from './forecast.js';
import { type Job, planWork, type QueryWork } from './plan.js';
import { driveProving } from './prove.js';
import { buyingOnce } from './sharing.js';

export interface RunResult {
  plan: Plan;
  /** Null if the plan was not approved, or in a dry run. */
  report: Report | null;
}

/** Somewhere other than this process to have a job's trials run. */
export interface Venue {
  limits(job: Job): SessionOptions['shared'];
  executor(session: Session, job: Job): Promise<Executor>;
}

/** Does the work, and gives the reasons for whatever was left pending. */
async function carryOut(
  store: Store,
  job: Job,
  { work, plan, asksModels }: { work: QueryWork[]; plan: Plan; asksModels: boolean },
  controls: Controls,
  venue?: Venue,
): Promise<Hold[]> {
  const { setup, protocol, run, scoring } = job;
  const { onProgress, onWarning, signal } = controls;
  const rows = new Map(setup.providers.map(({ name }) => [name, { name, done: 0, errors: 0, total: 0 }]));
  const tally = (provider: string, field: 'done' | 'errors' | 'total', by: number): void => {
    const row = rows.get(provider);
    if (row) row[field] += by;
  };
  for (const { keys } of work) for (const { provider } of keys) tally(provider, 'total', 1);
  const holds = new Map<string, Hold>();
  const onHold = (hold: Hold): void => {
    if (holds.has(hold.message)) return;
    holds.set(hold.message, hold);
    onWarning?.({ code: hold.reason, message: hold.message });
  };

  const shared = venue?.limits(job);
  const session = await Session.open(setup, {
    store,
    runId: run.id,
    scoringId: scoring.id,
    // Setups that share a reply find it in the store.
    fresh: job.isNew && !run.design.tuning,
    signal,
    onWarning,
    shared,
  });
  try {
    await obeyCancel(session);
    const executor = (await venue?.executor(session, job)) ?? localExecutor(session, protocol, scoring.id);
    const progress: Progress = {
      providers: [...rows.values()],
      // Money goes with each call, long before a trial may end.
      get spentUsd() {
        return executor.spentUsd();
      },
    };
    onProgress?.(progress);
    const hold = await executor.prepare();
    if (hold) throw new Pending(hold.reason, hold.message);
    const events: DriveEvents = {
      onHold,
      onSkip: ({ provider }) => tally(provider, 'total', -1),
      onTrial({ provider, facts }) {
        tally(provider, 'done', 1);
        if (facts.failure) tally(provider, 'errors', 1);
        onProgress?.(progress);
      },
    };
    const sharing = venue && run.design.tuning ? buyingOnce(executor, run.design.tuning) : executor;
    const measured = withForecast(sharing, session, protocol.stages, { plan, work }, controls);
    await (asksModels ? driveProving : drive)(session, job, measured, work, events);
  } catch (error) {
    onHold(holdOf(error));
  } finally {
    await session.close();
  }
  return [...holds.values()];
}

/** Shows the plan and, if it is approved, does what the scoring lacks and reports on it. */
export async function perform(store: Store, job: Job, controls: Controls, venue?: Venue): Promise<RunResult> {
  const { run, scoring, set } = job;
  const { config, live } = job.setup;
  const { decision } = config.settings;
  // One that the settings list may only have been left out of this run, and the report then says so.
  if (live && !config.providers.some(({ spec }) => spec.name === decision.current))
    requireCurrent(decision, scoring.providers);
  const { work, plan } = await planWork(store, job);
  if (!(await isApproved(plan, controls))) return { plan, report: null };

  await store.sets.save(set, new Date().toISOString());
  await store.runs.save(run);
  await store.runs.saveScoring(scoring);
  if (job.retriesErrors) await store.runs.note(run.id, 'retry_errors');
  if (job.resubmits) await store.runs.note(run.id, 'resubmit');
  // The reasons for an earlier stop no longer hold.
  const events = job.isNew ? [] : await store.runs.events(run.id);
  if (holdsIn(events.filter(({ scoringId }) => scoringId === scoring.id)).length > 0)
    await store.runs.note(run.id, 'stopped', { holds: [] }, scoring.id);

  // A research job takes too long to go alone, and its judge is proven by canaries.
  const asksModels =
    plan.calls.some(({ purpose }) => purpose === 'answer' || purpose === 'judge') &&
    !job.setup.providers.some(({ api }) => api.research && !api.search);
  const holds = work.length > 0 ? await carryOut(store, job, { work, plan, asksModels }, controls, venue) : [];
  // The report needs the memory.
  work.length = 0;
  if (holds.length === 0) await store.runs.saveScoring({ ...scoring, complete: true });
  else await store.runs.note(run.id, 'stopped', { holds: holds.slice(0, 20) }, scoring.id);
  return { plan, report: await buildReport(store, run, decision) };
}
