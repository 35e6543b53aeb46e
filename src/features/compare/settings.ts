import { affecting } from '../../config/affects.js';
import { answeredBy, type Config } from '../../config/config.js';
import { flag } from '../../config/values.js';
import { oncePer } from '../../core/collections.js';
import { hasCriteria } from '../../core/query.js';
import { hasAnswerModel } from '../../engine/models/models.js';
import type { Setup } from '../../engine/session.js';

export const settings = {
  compare: affecting(
    'scores',
    flag
      .optional()
      .describe(
        'Have a model judge the providers two at a time, which needs no gold. With no settings file it is on for bare questions.',
      ),
    { described: true },
  ),
};

const areBare = ({ config, queries }: Setup): boolean =>
  config.settings.qrels === undefined && !queries.some(hasCriteria);

/** Whether rows with no criteria would be compared under these settings. */
export function comparesBareRows(config: Config): boolean {
  return config.settings.compare ?? (config.file === undefined && hasAnswerModel(config));
}

/** Whether the providers are compared, and whether `preference` is then the headline or stands beside it. */
export const comparing: (setup: Setup) => 'off' | 'beside' | 'headline' = oncePer((setup) => {
  const { config, providers } = setup;
  const unasked = config.replay
    ? 'compare_prompt' in config.replay.texts
    : comparesBareRows(config) && providers.length > 1 && answeredBy(config) === 'model' && areBare(setup);
  if (!(config.settings.compare ?? unasked)) return 'off';
  return areBare(setup) ? 'headline' : 'beside';
});
