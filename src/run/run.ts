import type { Config } from '../config/config.js';
import { queryFile } from '../config/inputs.js';
import { InputError } from '../core/errors.js';
import { isApproved } from '../engine/controls.js';
import type { Plan } from '../engine/plan.js';
import { loadConfig } from '../protocols/composed.js';
import { type LoadedSet, loadQuerySet } from '../queries/load.js';
import { type Store, withStore } from '../store/store.js';
import { continueRun } from './continue.js';
import type { PreparedOptions, RunOptions } from './options.js';
import type { RunResult, Venue } from './perform.js';
import { startRun } from './start.js';

export type { RunOptions, RunResult };

const NO_QUERIES =
  'There are no queries. Name a file, as in "searchproof run queries.jsonl", or set "queries" in searchproof.yaml. To see an example first, run "searchproof demo".';

/** The query set that the options or the settings name. */
export async function loadQueries(config: Config, options: Pick<RunOptions, 'queries' | 'map'>): Promise<LoadedSet> {
  const file = queryFile(config, options.queries);
  if (file === undefined) throw new InputError(NO_QUERIES);
  return loadQuerySet(file, { map: { ...config.settings.map, ...options.map } });
}

/** Runs in this process, or at the venue that `venueIn` gives. */
export async function runWith(
  config: Config,
  options: PreparedOptions,
  venueIn?: (store: Store) => Venue,
): Promise<RunResult> {
  const approve = async (plan: Plan): Promise<boolean> => (await isApproved(plan, options)) && !options.dryRun;
  const steered = { ...options, approve };
  if (options.continue === undefined) {
    const loaded = options.loaded ?? (await loadQueries(config, options));
    return withStore(config.store, { create: !options.dryRun }, (store) =>
      startRun(store, config, loaded, steered, venueIn?.(store)),
    );
  }
  const loaded = (options.queries ?? config.settings.queries) ? await loadQueries(config, options) : undefined;
  return withStore(config.store, { create: false }, async (store) => {
    const stored = await store.runs.find(options.continue);
    return store.exclusively(stored.id, () => continueRun(store, config, stored, loaded, steered, venueIn?.(store)));
  });
}

/** Asks every provider the same queries, judges the results and gives the report. */
export async function run(options: RunOptions = {}): Promise<RunResult> {
  const config = await loadConfig(options);
  if (config.settings.regions) {
    throw new InputError(
      config.locate(
        ['regions'],
        'A run from several regions needs a worker in each.',
        'Start them with "searchproof worker --region R", and add --distributed.',
      ),
    );
  }
  return runWith(config, options);
}
