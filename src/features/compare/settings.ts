import * as z from 'zod';
import { affecting } from '../../config/affects.js';
import { answeredBy, type Config } from '../../config/config.js';
import { flag } from '../../config/values.js';
import { oncePer } from '../../core/collections.js';
import { hasCriteria, type Query } from '../../core/query.js';
import { hasAnswerModel } from '../../engine/models/models.js';
import type { Setup } from '../../engine/session.js';

export const settings = {
  compare: affecting(
    'scores',
    z
      .union([flag, z.literal('auto')], { error: 'expected true, false or auto' })
      .optional()
      .describe(
        'Have a model judge the providers two at a time. "auto" does so if no row has criteria, and is the default with no settings at all.',
      ),
    { described: true },
  ),
};

/** The `compare` setting. Settings that leave it out never compare, since a stray key must not change what they measure. */
export function compareSetting(config: Config): boolean | 'auto' {
  const { compare } = config.settings;
  if (compare !== undefined) return compare;
  if (config.replay) return 'compare_prompt' in config.replay.texts;
  return config.file === undefined && !config.settings.models && hasAnswerModel(config) && 'auto';
}

const areBare = ({ settings }: Config, queries: Query[]): boolean =>
  settings.qrels === undefined && !queries.some(hasCriteria);

/** Whether these rows would be compared, given a model that answers from so many providers' hits. */
export function wouldCompare(config: Config, queries: Query[], providers: number): boolean {
  const setting = compareSetting(config);
  return setting === 'auto' ? providers > 1 && areBare(config, queries) : setting;
}

/** Whether the providers are compared, and whether `preference` is then the headline or stands beside it. */
export const comparing: (setup: Setup) => 'off' | 'beside' | 'headline' = oncePer(({ config, queries, providers }) => {
  const unasked = compareSetting(config) === 'auto' && answeredBy(config) !== 'model';
  if (unasked || !wouldCompare(config, queries, providers.length)) return 'off';
  return areBare(config, queries) ? 'headline' : 'beside';
});
