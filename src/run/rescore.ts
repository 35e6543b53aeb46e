import type { Config } from '../config/config.js';
import { withDesign } from '../config/design.js';
import type { ProviderEntry } from '../config/providers.js';
import type { Place } from '../config/source.js';
import type { ProviderRecord } from '../core/run.js';
import type { Controls } from '../engine/controls.js';
import { openProvider, storedEntry, withProviders } from '../engine/providers.js';
import type { Setup } from '../engine/session.js';
import { protocolNamed } from '../protocols/choose.js';
import { loadConfig } from '../protocols/composed.js';
import { withStore } from '../store/store.js';
import type { RunOptions } from './options.js';
import { perform, type RunResult } from './perform.js';
import { describeStages, scoringFor } from './scoring.js';
import { setToday } from './set-today.js';
import { queriesOfRun } from './stored.js';

export interface RescoreOptions extends Place, Controls {
  /** The run's id. By default, the latest. */
  run?: string;
  /** The same queries with new criteria: a file, or its rows. By default, the run's file if the settings name it. */
  queries?: RunOptions['queries'];
  /** Which column of that file holds each field. */
  map?: Record<string, string>;
}

/** What was asked stays as stored. How replies are read, priced and labelled follows today's settings. */
function entryToday(config: Config, record: ProviderRecord): ProviderEntry {
  const today = config.providers.find(({ spec }) => spec.name === record.name && spec.use === record.use);
  if (!today) return storedEntry(record);
  const current = ['usd_per_1k', 'band', 'notes', ...(today.kind.readingKeys ?? [])].map((key) => [
    key,
    today.storable[key],
  ]);
  return storedEntry({ ...record, configuration: { ...record.configuration, ...Object.fromEntries(current) } });
}

/** Parses, answers and judges a run again from its stored exchanges. It never calls a provider. */
export async function rescore(options: RescoreOptions = {}): Promise<RunResult> {
  const today = await loadConfig(options);
  return withStore(today.store, { create: false }, async (store) => {
    const run = await store.runs.find(options.run);
    return store.exclusively(run.id, async () => {
      const latest = await store.runs.latestScoring(run.id);
      const stored = await store.sets.get(latest.setVersion);
      const { set, retired, warnings } = await setToday(store, run, stored, today, options);
      const queries = queriesOfRun(run, set, { createdAt: new Date().toISOString(), retired });
      const config = withDesign(today, run.design);
      const protocol = protocolNamed(run.design.protocol);
      const opening = latest.providers.map((record) =>
        openProvider(config, entryToday(config, record), queries, record),
      );
      return withProviders(opening, async (providers) => {
        const setup: Setup = { config, queries, providers, live: false };
        const described = await describeStages(protocol, setup);
        const draft = { setup, protocol, run, set, retired, retriesErrors: false };
        const job = { ...draft, scoring: scoringFor(draft, described, latest), isNew: false };
        return perform(store, { ...job, warnings: [...warnings, ...described.warnings] }, options);
      });
    });
  });
}
