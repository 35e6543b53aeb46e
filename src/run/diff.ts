import { findSetting, findStore } from '../config/config.js';
import { checked, laidOver } from '../config/issues.js';
import type { Place } from '../config/source.js';
import { InputError } from '../core/errors.js';
import { accept } from '../features/history/gate/accept.js';
import { type Comparison, compare } from '../features/history/gate/compare.js';
import { type Limits, limitsSchema, recordedLimits } from '../features/history/gate/limits.js';
import { loadNamed } from '../protocols/composed.js';
import { withStore } from '../store/store.js';

export interface DiffOptions extends Place {
  /** The earlier run. By default, the last one that measured fully and passed. */
  base?: string;
  /** The later run. By default, the latest. */
  run?: string;
  /** Goes over the settings of that name. */
  gate?: Limits;
  /** Make the later run the level that runs after it are held to. */
  accept?: boolean;
}

/** How a run differs from an earlier one, and whether it passes the gate. */
export async function diff(options: DiffOptions = {}): Promise<Comparison> {
  const set = await findSetting(options, 'gate', limitsSchema);
  return withStore(await findStore(options), { create: false }, async (store) => {
    const next = await loadNamed(store, options.run, { unfinished: true });
    const named = options.base === undefined ? undefined : await loadNamed(store, options.base);
    if (named?.scoring.id === next.scoring.id && options.run === undefined)
      throw new InputError(`${next.run.id} is the latest run. Name an earlier run as the base, or name both.`);
    const limits = checked(limitsSchema, laidOver(set ?? recordedLimits(next), options.gate), 'gate');
    return compare(options.accept ? await accept(next, limits) : next, named, limits);
  });
}
