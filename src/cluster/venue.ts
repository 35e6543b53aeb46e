import { readSource } from '../config/source.js';
import { newId } from '../core/ids.js';
import { digest } from '../core/json.js';
import type { Warning } from '../core/run.js';
import { type Hold, holdOf } from '../engine/controls.js';
import type { Session } from '../engine/session.js';
import { type Executor, windowOf } from '../run/execute.js';
import type { RunOptions } from '../run/options.js';
import type { RunResult, Venue } from '../run/perform.js';
import type { Job } from '../run/plan.js';
import { runWith } from '../run/run.js';
import type { Store } from '../store/store.js';
import { Dispatcher } from './dispatcher.js';
import { configWithoutKeys } from './keys.js';
import { sharedLimits } from './limits.js';
import { requirePostgres, type Task } from './queues.js';
import { snapshotOf } from './snapshot.js';
import { throttleWatch } from './throttles.js';

const WATCH_MS = 2000;
/** Enough tasks are kept in the queue for at least this many workers, since more may join. */
const SPARE_WORKERS = 4;

type Details<T> = T extends unknown ? Omit<T, 'runId' | 'dispatchId'> : never;

/** Says so, once, whenever a region has no worker. Gives the most workers that any has. */
function workerWatch(
  dispatchers: Dispatcher[],
  onWarning: ((warning: Warning) => void) | undefined,
): () => Promise<number> {
  const missed = new Set<string>();
  return async () => {
    const counts = await Promise.all(dispatchers.map((dispatcher) => dispatcher.workers().catch(() => 1)));
    for (const [index, { region }] of dispatchers.entries()) {
      if (counts[index]) missed.delete(region);
      else if (!missed.has(region)) {
        missed.add(region);
        const [where, flag] = region ? [` in region ${region}`, ` --region ${region}`] : ['', ''];
        onWarning?.({
          code: 'no_worker',
          message: `Waiting for a worker${where}. Start one with "searchproof worker${flag}".`,
        });
      }
    }
    return Math.max(...counts);
  };
}

async function remoteExecutor(
  session: Session,
  { run, scoring, protocol }: Job,
  url: string,
  onWarning?: (warning: Warning) => void,
): Promise<Executor> {
  const { store, config, providers, stopped } = session;
  const dispatchId = newId();
  const snapshot = snapshotOf(
    config,
    providers.filter(({ live }) => live).map(({ record }) => record.configuration),
  );
  const note = (kind: string, data = {}): Promise<void> =>
    store.runs.note(run.id, kind, { dispatchId, ...data }, scoring.id);
  await note('dispatch', snapshot);

  const dispatchers = new Map(
    run.design.regions.map((region) => [region, new Dispatcher(url, region || (run.design.region ?? ''), stopped)]),
  );
  session.onClose(async () => {
    await Promise.all([note('dispatch_ended'), ...[...dispatchers.values()].map((dispatcher) => dispatcher.close())]);
  });
  await Promise.all([...dispatchers.values()].map((dispatcher) => dispatcher.ready()));

  const countWorkers = workerWatch([...dispatchers.values()], onWarning);
  const workers = Math.max(await countWorkers(), SPARE_WORKERS);
  const chargedBefore = await store.limits.chargedUsd(run.id);
  let charged = chargedBefore;
  const noteThrottles = throttleWatch(session);
  const watch = setInterval(async () => {
    await Promise.all([countWorkers(), noteThrottles()]);
    charged = await store.limits.chargedUsd(run.id).catch(() => charged);
  }, WATCH_MS);
  session.onClose(async () => clearInterval(watch));

  const send = async (details: Details<Task>, region = run.design.regions[0] ?? ''): Promise<Hold | undefined> => {
    try {
      return (
        await dispatchers.get(region)?.perform(digest([scoring.id, details]), { runId: run.id, dispatchId, ...details })
      )?.hold;
    } catch (error) {
      return holdOf(error);
    }
  };
  return {
    window: (provider) => workers * windowOf(session, protocol, provider),
    spentUsd: () => charged - chargedBefore,
    prepare: async () => (protocol.stages.some(({ before }) => before) ? send({ do: 'prepare' }) : undefined),
    pool: ({ id }) => send({ do: 'pool', queryId: id }),
    async trial(key) {
      const hold = await send({ do: 'trial', key }, key.region);
      return hold ? { hold } : { trial: await store.trials.get(scoring.id, key) };
    },
  };
}

/** Has a run's trials done by the workers on the store at `url`. */
export function workersOf(store: Store, url: string, onWarning?: (warning: Warning) => void): Venue {
  return {
    limits: ({ run, setup }) => sharedLimits(store, run.id, setup.config.settings),
    executor: (session, job) => remoteExecutor(session, job, url, onWarning),
  };
}

export async function runDistributed(options: RunOptions): Promise<RunResult> {
  const config = configWithoutKeys(await readSource(options), options, options.only);
  requirePostgres(config.store, 'run --distributed');
  // Refuses a key that is written out in the settings, before a run is stored.
  snapshotOf(
    config,
    config.providers.map(({ storable }) => storable),
  );
  return runWith(config, options, (store) => workersOf(store, config.store, options.onWarning));
}
