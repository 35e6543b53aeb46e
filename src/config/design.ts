import * as z from 'zod';
import { InputError } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import type { RunDesign } from '../core/run.js';
import { effectsOf } from './affects.js';
import type { Config } from './config.js';
import { type Settings, settingsSchema, sharedSettings } from './schema.js';

/** The settings that a run freezes when it starts, with the names under which it stores them. */
const STORED_AS = {
  protocol: 'protocol',
  results: 'results',
  repeats: 'repeats',
  report_repeats: 'reportRepeats',
  timeout_seconds: 'timeoutSeconds',
  retries: 'retries',
  seed: 'seed',
  stop_when_decided: 'stopWhenDecided',
} as const satisfies { [Name in keyof Settings]?: keyof RunDesign };

export type FrozenSettings = { [Name in keyof typeof STORED_AS]: RunDesign[(typeof STORED_AS)[Name]] };
type Stored = Pick<RunDesign, (typeof STORED_AS)[keyof typeof STORED_AS]>;

/** `from` with the fields that `names` lists, each under its new name. */
function renamed<To>(from: object, names: string[][]): To {
  return Object.fromEntries(names.map(([name = '', as]) => [as, Reflect.get(from, name)]));
}

export function isFrozen(name: string): boolean {
  return name in STORED_AS || name === 'regions';
}

/** What a run froze, under the names that the user knows. */
export function frozenSettings(design: RunDesign): FrozenSettings {
  return renamed(
    design,
    Object.entries(STORED_AS).map((pair) => pair.toReversed()),
  );
}

/** Today's settings, under those that the run froze. */
export function withDesign(config: Config, design: RunDesign): Config {
  const { shape } = settingsSchema(config.registry);
  // The run recorded these only where they were not at their defaults.
  const recorded = effectsOf(shape)
    .filter(
      ({ name, affects, described, portable }) =>
        affects === 'evidence' && !described && portable !== false && !isFrozen(name),
    )
    .map(({ name, usual }) => [name, z.safeParse(shape[name], design.stages[name]).data ?? usual]);
  const settings = { ...config.settings, ...Object.fromEntries(recorded), ...frozenSettings(design) };
  return { ...config, settings, tuning: design.tuning };
}

/** The settings of a run that change its evidence. */
export function evidenceSettings(design: RunDesign): JsonObject {
  const names = effectsOf(sharedSettings).filter(({ name, affects }) => affects === 'evidence' && isFrozen(name));
  const frozen = { ...frozenSettings(design), regions: design.regions };
  return {
    ...Object.fromEntries(names.map(({ name }) => [name, Reflect.get(frozen, name)])),
    ...design.stages,
    ...(design.tuning && { tuning: design.tuning.raced }),
  };
}

export function designOf(
  { settings, locate }: Config,
  rest: Pick<RunDesign, 'protocol' | 'queryIds' | 'leftOut' | 'stages' | 'tuning'>,
): RunDesign {
  if (settings.stop_when_decided && settings.report_repeats === 'best' && settings.repeats > 1) {
    throw new InputError(
      locate(
        ['stop_when_decided'],
        'Early stopping cannot know which pass will be the best.',
        'Set report_repeats to mean or first.',
      ),
    );
  }
  const regions = [...new Set(settings.regions ?? [''])].sort();
  return { ...renamed<Stored>(settings, Object.entries(STORED_AS)), region: settings.region ?? null, regions, ...rest };
}
