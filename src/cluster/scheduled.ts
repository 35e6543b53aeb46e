import { DelayedError, type Job } from 'bullmq';
import type { Config } from '../config/config.js';
import { BusyError, messageOf } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import type { Run } from '../core/run.js';
import { continueRun } from '../run/continue.js';
import type { RunOptions } from '../run/options.js';
import type { Venue } from '../run/perform.js';
import { startRun } from '../run/start.js';
import type { Schedule } from '../store/schedules.js';
import { followUp, type Outcome } from './follow-up.js';
import { configWithoutKeys } from './keys.js';
import type { Workplace } from './post.js';
import { sourceFrom } from './snapshot.js';
import { workersOf } from './venue.js';

export type Log = (level: 'info' | 'warn' | 'error', event: string, fields?: JsonObject) => void;

const AGAIN_MS = 1000;

interface Firing {
  place: Workplace;
  name: string;
  id: string;
  /** When the pattern called for it. */
  dueAt: number;
  log: Log;
  draining: AbortSignal;
}

/** Goes on with the run that a worker's end cut short, or makes a new one. */
async function runFor({ place, name, id, log, draining }: Firing, schedule: Schedule, config: Config): Promise<Run> {
  const { store, url } = place;
  const onWarning: RunOptions['onWarning'] = (warning) => log('warn', 'run_warning', { schedule: name, ...warning });
  const options = { approve: () => true, onWarning, signal: draining };
  const workers = workersOf(store, url, onWarning);
  const venue: Venue = {
    ...workers,
    async executor(session, job) {
      await store.schedules.update(name, { underWay: { firing: id, runId: job.run.id } });
      return workers.executor(session, job);
    },
  };

  const begun = schedule.underWay && (await store.runs.get(schedule.underWay.runId));
  if (!begun) {
    const loaded = { set: await store.sets.get(schedule.setVersion), warnings: [] };
    const { report } = await startRun(store, config, loaded, { ...options, new: true }, venue);
    return store.runs.find(report?.run.id);
  }
  if (!(await store.runs.latestScoring(begun.id)).complete)
    await store.exclusively(begun.id, () => continueRun(store, config, begun, undefined, options, venue));
  return begun;
}

/** Gives whether the firing is over. It is not if this worker began to drain. */
async function fire(firing: Firing): Promise<boolean> {
  const { place, name, id, dueAt, log, draining } = firing;
  const { store, url } = place;
  const schedule = await store.schedules.get(name);
  if (!schedule || schedule.last?.firing === id) return true;
  if (schedule.last && !schedule.underWay && dueAt <= Date.parse(schedule.last.at)) return skip(firing);
  if (draining.aborted) return false;

  log('info', schedule.underWay ? 'schedule_resumed' : 'schedule_fired', { schedule: name });
  let run: Run | undefined;
  let outcome: Outcome;
  try {
    const config = configWithoutKeys(sourceFrom(schedule.snapshot, place), { store: url });
    run = await runFor(firing, schedule, config);
    if (draining.aborted && !(await store.runs.latestScoring(run.id)).complete) return false;
    outcome = await followUp(place, config, schedule, run);
  } catch (error) {
    if (error instanceof BusyError) throw error;
    outcome = { text: `Failed: ${place.redactor.text(messageOf(error))}`, alarming: true };
  }
  const last = { firing: id, at: new Date().toISOString(), runId: run?.id ?? null, outcome: outcome.text };
  await store.schedules.update(name, { last, underWay: null });
  const level = !run ? 'error' : outcome.alarming ? 'warn' : 'info';
  log(level, 'schedule_ended', { schedule: name, run: last.runId, outcome: last.outcome });
  return true;
}

function skip({ name, log }: Firing): true {
  log('warn', 'schedule_skipped', { schedule: name, reason: 'It came due while its last run was under way.' });
  return true;
}

/** Makes one firing's run, with all workers doing its trials. */
export async function fireSchedule(
  place: Workplace,
  job: Job<{ name: string }>,
  log: Log,
  draining: AbortSignal,
): Promise<void> {
  const { store } = place;
  const { name } = job.data;
  const firing = { place, name, id: job.id ?? '', dueAt: job.opts.prevMillis ?? Date.now(), log, draining };
  const over = await store
    .exclusively(`schedule ${name}`, () => fire(firing))
    .catch(async (error: unknown) => {
      if (!(error instanceof BusyError)) throw error;
      // This very firing may have come back before the server has noticed that its worker is gone.
      return (await store.schedules.get(name))?.underWay?.firing !== firing.id && skip(firing);
    });
  if (over) return;
  await job.moveToDelayed(Date.now() + AGAIN_MS, job.token);
  throw new DelayedError();
}
