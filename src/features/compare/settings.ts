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
        'Have a model judge the providers two at a time. "auto" does so if no row has criteria, and is the default without models and protocol.',
      ),
    { described: true },
  ),
};

/** The `compare` setting, or what holds in its absence. A key in the environment is then taken for the model. */
export function compareSetting(config: Config): boolean | 'auto' {
  const { compare, models, grade_results } = config.settings;
  if (compare !== undefined) return compare;
  if (config.replay) return 'compare_prompt' in config.replay.texts;
  const unchosen = !models && config.storable.protocol === undefined && !grade_results;
  return unchosen && hasAnswerModel({ ...config, settings: { ...config.settings, protocol: 'lookup' } }) && 'auto';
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
