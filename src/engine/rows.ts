import { configOfRow, depthOf } from '../config/row-config.js';
import type { Query } from '../core/query.js';
import type { RunProvider } from './providers.js';
import type { Setup } from './session.js';
import type { Estimate, Stage } from './stage.js';

/** The calls that these stages expect to make for one trial, under its row's settings. */
export function estimatesFor(stages: readonly Stage[], setup: Setup, provider: RunProvider, query: Query): Estimate[] {
  const config = configOfRow(setup.config, provider);
  const own = config === setup.config ? setup : { ...setup, config };
  return stages.flatMap((stage) => stage.estimate?.(own, provider, query) ?? []);
}

/** How much of each hit is read for the row of this name. */
export function hitCharactersOf({ config, providers }: Setup, name: string): number {
  const row = providers.find((provider) => provider.name === name);
  return (row ? configOfRow(config, row) : config).settings.max_hit_characters;
}

/** The rank down to which a run's results are scored. */
export function depthIn({ config, providers }: Setup): number {
  return depthOf(
    config.settings.results,
    providers.map(({ record }) => record),
  );
}
