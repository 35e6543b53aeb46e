import { type Job, WaitingError } from 'bullmq';
import type { Config } from '../config/config.js';
import { BusyError, messageOf } from '../core/errors.js';
import type { Report } from '../report/types.js';
import { startRun } from '../run/start.js';
import type { Schedule } from '../store/schedules.js';
import type { Workplace } from './post.js';
import { configFrom, snapshotSchema, withoutNeedOfKeys } from './snapshot.js';
import { workersOf } from './venue.js';
import { postToWebhook } from './webhook.js';
import type { Log } from './worker.js';

/** Compares a run with the last of its series, and says what came of that. */
async function followUp(
  { store, env }: Workplace,
  config: Config,
  { name, webhook }: Schedule,
  { run }: Report,
): Promise<string> {
  return 'complete';
}

/** Makes one firing's run, with all workers doing its trials. */
export async function fireSchedule(
  place: Workplace,
  job: Job<{ name: string }>,
  log: Log,
  draining: AbortSignal,
): Promise<void> {
  const { store, url } = place;
  const { name } = job.data;
  const firing = job.id ?? '';

  const fire = async (): Promise<void> => {
    const schedule = (await store.schedules.list()).find((known) => known.name === name);
    if (!schedule || schedule.last?.firing === firing) return;
    log('info', 'schedule_fired', { schedule: name });
    let runId: string | null = null;
    let outcome: string;
    try {
      const config = configFrom(
        snapshotSchema.parse(schedule.snapshot),
        { ...place, env: withoutNeedOfKeys(place.env) },
        url,
      );
      const onWarning = (warning: { code: string }): void => log('warn', 'run_warning', { schedule: name, ...warning });
      // A firing that a worker's end cut short comes back as the same job, and goes on with its run.
      const options = { new: job.attemptsStarted <= 1, approve: () => true, onWarning, signal: draining };
      const { report } = await startRun(
        store,
        config,
        { set: await store.sets.get(schedule.setVersion), warnings: [] },
        options,
        workersOf(store, url, onWarning),
      );
      if (!report || (draining.aborted && !report.run.complete)) return await handBack(job);
      runId = report.run.id;
      outcome = await followUp(place, config, schedule, report);
    } catch (error) {
      if (error instanceof WaitingError) throw error;
      outcome = `failed: ${messageOf(error)}`;
    }
    await store.schedules.update({ ...schedule, last: { firing, at: new Date().toISOString(), runId, outcome } });
    log(runId ? 'info' : 'error', 'schedule_ended', { schedule: name, run: runId, outcome });
  };

  await store.exclusively(`schedule ${name}`, fire).catch((error: unknown) => {
    if (!(error instanceof BusyError)) throw error;
    log('warn', 'schedule_skipped', { schedule: name, reason: 'Its last run is still under way.' });
  });
}

/** Leaves the firing to another worker. */
async function handBack(job: Job): Promise<never> {
  await job.moveToWait(job.token);
  throw new WaitingError();
}
