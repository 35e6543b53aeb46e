import { findStore } from '../config/config.js';
import { chosenProviders } from '../config/inputs.js';
import { type Place, readSource } from '../config/source.js';
import { InputError, messageOf } from '../core/errors.js';
import { suggest } from '../core/suggest.js';
import type { Plan } from '../engine/plan.js';
import { isLoopback } from '../providers/address.js';
import { loadQueries } from '../run/run.js';
import { startRun } from '../run/start.js';
import type { Schedule } from '../store/schedules.js';
import { type Store, withStore } from '../store/store.js';
import { configWithoutKeys } from './keys.js';
import { openQueue, requirePostgres, SCHEDULE_QUEUE } from './queues.js';
import { snapshotOf } from './snapshot.js';

export interface ScheduleOptions extends Place {
  cron: string;
  timeZone?: string;
  name?: string;
  queries?: string;
  webhook?: string;
}

export interface ScheduleListing {
  name: string;
  cron: string;
  time_zone: string;
  next: string | null;
  /** The run that is being made now. */
  running: string | null;
  last: { at: string; run: string | null; outcome: string } | null;
}

type ScheduleQueue = ReturnType<typeof openQueue<{ name: string }, void>>;

function withSchedules<T>(url: string, work: (store: Store, queue: ScheduleQueue) => Promise<T>): Promise<T> {
  requirePostgres(url, 'A schedule');
  return withStore(url, { create: true }, async (store) => {
    const queue = openQueue<{ name: string }, void>(SCHEDULE_QUEUE, url);
    try {
      return await work(store, queue);
    } finally {
      await queue.close();
    }
  });
}

function zoneNamed(timeZone: string): string {
  try {
    return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
  } catch {
    throw new InputError(`"${timeZone}" is not a time zone. Write one such as Europe/Berlin or UTC.`);
  }
}

/** Whoever knows a webhook's address can post to it, so it is stored only by a variable's name. */
function webhookFrom(given: string | undefined): string | null {
  if (given === undefined || /^\$\{\w+\}$/.test(given) || isLoopback(given)) return given ?? null;
  if (/^\w+$/.test(given)) return `\${${given}}`;
  throw new InputError(
    "A webhook's address is a secret. Put it in a variable on each worker, and name that: --webhook SLACK_WEBHOOK_URL.",
  );
}

async function listingOf(schedule: Schedule, queue: ScheduleQueue): Promise<ScheduleListing> {
  const { name, cron, timeZone, underWay, last } = schedule;
  const next = (await queue.getJobScheduler(name))?.next;
  return {
    name,
    cron,
    time_zone: timeZone,
    next: next ? new Date(next).toISOString() : null,
    running: underWay?.runId ?? null,
    last: last && { at: last.at, run: last.runId, outcome: last.outcome },
  };
}

/** Stores today's settings and query set, to be run at the times of a cron pattern. Gives the plan of one such run too. */
export async function addSchedule(options: ScheduleOptions): Promise<{ schedule: ScheduleListing; plan: Plan }> {
  const { cron } = options;
  const config = configWithoutKeys(await readSource(options), options);
  const [timeZone, webhook] = [zoneNamed(options.timeZone ?? 'UTC'), webhookFrom(options.webhook)];
  const badPattern = (why: string): InputError =>
    new InputError(`"${cron}" is not a cron pattern (${why}). "0 6 * * 1" is every Monday at 06:00.`);
  if (!/^(@\w+|\S+(\s+\S+){4,5})$/.test(cron.trim())) throw badPattern('it needs five fields');
  if (options.name !== undefined && !/^[\w.-]{1,60}$/.test(options.name))
    throw new InputError('A schedule\'s name is up to 60 letters, digits, ".", "_" and "-".');
  if (config.settings.budget_usd === undefined) {
    throw new InputError({
      file: config.file,
      message: 'A scheduled run needs a budget, since nobody is there to approve it.',
      fix: 'Set budget_usd.',
    });
  }
  const loaded = await loadQueries(config, options);
  const snapshot = snapshotOf(
    config,
    chosenProviders(config, [], loaded.set.queries).map(({ storable }) => storable),
  );

  return withSchedules(config.store, async (store, queue) => {
    const { plan } = await startRun(store, config, loaded, { new: true, approve: () => false });
    const taken = (await store.schedules.list()).map(({ name }) => name);
    const name =
      options.name ??
      [...taken, ''].map((_, index) => `schedule-${index + 1}`).find((free) => !taken.includes(free)) ??
      '';
    if (taken.includes(name))
      throw new InputError(`There is already a schedule "${name}". Remove it first, or choose another --name.`);
    const setVersion = loaded.set.version;
    const schedule: Schedule = { name, cron, timeZone, snapshot, setVersion, webhook, underWay: null, last: null };
    await store.sets.save(loaded.set, new Date().toISOString());
    await store.schedules.add(schedule);
    try {
      const first = await queue.upsertJobScheduler(
        name,
        { pattern: cron, tz: timeZone },
        { name: 'run', data: { name }, opts: { removeOnComplete: true, removeOnFail: true } },
      );
      if (!first) throw new Error('that time never comes');
    } catch (error) {
      await store.schedules.remove(name);
      throw badPattern(messageOf(error));
    }
    return { schedule: await listingOf(schedule, queue), plan };
  });
}

export async function listSchedules(place: Place): Promise<ScheduleListing[]> {
  return withSchedules(await findStore(place), async (store, queue) =>
    Promise.all((await store.schedules.list()).map((schedule) => listingOf(schedule, queue))),
  );
}

/** Its runs stay in the store, and one under way finishes. */
export async function removeSchedule(place: Place, name: string): Promise<void> {
  await withSchedules(await findStore(place), async (store, queue) => {
    const names = (await store.schedules.list()).map((schedule) => schedule.name);
    if (!names.includes(name))
      throw new InputError(
        `There is no schedule "${name}". ${names.length > 0 ? suggest(name, names) : 'There are none.'}`,
      );
    await queue.removeJobScheduler(name);
    await store.schedules.remove(name);
  });
}
