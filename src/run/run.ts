import { existsSync } from 'node:fs';
import type { Config } from '../config/config.js';
import { decisionWith } from '../config/decision.js';
import { queryFile } from '../config/inputs.js';
import { InputError } from '../core/errors.js';
import { digest, isObject } from '../core/json.js';
import { LIMITS } from '../core/limits.js';
import type { Run } from '../core/run.js';
import { grouped } from '../core/words.js';
import { isApproved } from '../engine/controls.js';
import type { Plan } from '../engine/plan.js';
import { loadConfig } from '../protocols/composed.js';
import { type LoadedSet, loadQuerySet, querySetOf } from '../queries/load.js';
import type { RecordFile } from '../queries/records.js';
import { type Store, withStore } from '../store/store.js';
import { continueRun } from './continue.js';
import type { PreparedOptions, RunOptions } from './options.js';
import type { RunResult, Venue } from './perform.js';
import { startRun } from './start.js';

export type { RunOptions, RunResult };

const NO_QUERIES =
  'There are no queries. Name a file, as in "searchproof run queries.jsonl", or set "queries" in searchproof.yaml. To see an example first, run "searchproof demo".';

/** Rows in memory, as a JSON file with the same rows would be read. */
function recordsOf(rows: unknown): RecordFile {
  if (!Array.isArray(rows) || rows.length > LIMITS.rows)
    throw new InputError(`"queries" must be a file's path, or a list of up to ${grouped(LIMITS.rows)} rows.`);
  const copies: unknown[] = JSON.parse(JSON.stringify(rows));
  const records = copies.map((row, at) => ({ line: at + 1, fields: isObject(row) ? row : { query: row } }));
  return { format: 'JSON', columns: [], notes: [], problems: [], records };
}

/** The query set that the options or the settings name. */
export async function loadQueries(config: Config, options: Pick<RunOptions, 'queries' | 'map'>): Promise<LoadedSet> {
  const map = { ...config.settings.map, ...options.map };
  if (typeof options.queries === 'object') return querySetOf('rows', recordsOf(options.queries), map);
  const file = queryFile(config, options.queries);
  if (file === undefined) throw new InputError(NO_QUERIES);
  return loadQuerySet(file, { map });
}

/** The query file to go on with. Undefined stands for the set in the store. */
async function queriesToContinue(
  store: Store,
  run: Run,
  config: Config,
  given: RunOptions,
): Promise<LoadedSet | undefined> {
  const options = given.queries === undefined ? { ...given, map: { ...run.design.map, ...given.map } } : given;
  const named = (options.queries ?? config.settings.queries) ? await loadQueries(config, options) : undefined;
  if (options.queries !== undefined || options.limit === undefined) return named;
  // A verdict's command names no file, though the run may have been given one that the settings do not name.
  const { source, queries } = await store.sets.get((await store.runs.latestScoring(run.id)).setVersion);
  if (named?.set.source === source) return named;
  const rows = new Set(named?.set.queries.map((row) => digest(row)));
  if (queries.every((row) => rows.has(digest(row)))) return named;
  const lacking = options.limit > run.design.queryIds.length + run.design.leftOut.sampled;
  // No file that a bundle names is ever opened.
  const isOwn = (await store.runs.countEvents(run.id, 'imported')) === 0;
  return lacking && isOwn && existsSync(source) ? loadQueries(config, { ...options, queries: source }) : undefined;
}

/** Runs in this process, or at the venue that `venueIn` gives. */
export async function runWith(
  given: Config,
  options: RunOptions & Pick<PreparedOptions, 'loaded' | 'tune'>,
  venueIn?: (store: Store) => Venue,
): Promise<RunResult> {
  const config = {
    ...given,
    settings: { ...given.settings, decision: decisionWith(given.settings.decision, options.decision) },
  };
  const approve = async (plan: Plan): Promise<boolean> => (await isApproved(plan, options)) && !options.dryRun;
  const steered = { ...options, approve };
  if (options.continue === undefined) {
    const loaded = options.loaded ?? (await loadQueries(config, options));
    return withStore(config.store, { create: !options.dryRun }, (store) =>
      startRun(store, config, loaded, steered, venueIn?.(store)),
    );
  }
  return withStore(config.store, { create: false }, async (store) => {
    const stored = await store.runs.find(options.continue);
    const loaded = await queriesToContinue(store, stored, config, options);
    return store.exclusively(stored.id, () => continueRun(store, config, stored, loaded, steered, venueIn?.(store)));
  });
}

/** Asks every provider the same queries, judges the results and gives the report. */
export async function run(options: RunOptions & Pick<PreparedOptions, 'tune'> = {}): Promise<RunResult> {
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
