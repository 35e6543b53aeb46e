import type { Config } from '../../config/config.js';
import { configOfRow } from '../../config/row-config.js';
import type { Settings } from '../../config/schema.js';
import { answerModel } from '../../engine/models/models.js';
import type { RunProvider } from '../../engine/providers.js';
import type { Model } from '../../models/model.js';

/** What an agent may do and read behind one row, and with which model. */
export interface Terms
  extends Pick<
    Settings,
    'results' | 'read_results' | 'max_hit_characters' | 'max_page_characters' | 'max_tool_calls' | 'tools'
  > {
  /** @throws InputError if there is none. Only the built-in agent needs one. */
  model(): Model;
}

/** The one place where this feature reads those settings. With no row, they are the run's. */
export function termsOf(config: Config, row?: RunProvider): Terms {
  const own = row ? configOfRow(config, row) : config;
  return { ...own.settings, model: () => answerModel(own) };
}
