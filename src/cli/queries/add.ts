import type { Place } from '../../config/source.js';
import { count } from '../../core/words.js';
import { addQuery } from '../../queries/add.js';
import { adviseOn } from '../../queries/advice.js';
import { say, show } from '../output.js';
import { chosenFile, type MapFlags } from './files.js';

const ABOUT_ONE_ROW = /^(placeholder|holds_.*|no_criterion|expired)$/;

export interface AddFlags extends MapFlags {
  answer?: string[];
  correctLooksLike?: string;
  mustContain?: string[];
  source?: string[];
  /** Every other flag has its field's name. */
  [field: string]: unknown;
}

export async function add(named: string, query: string, flags: AddFlags, place: Place): Promise<void> {
  const { file, map } = await chosenFile(named, flags, place);
  const { answer, correctLooksLike, mustContain, source, timeSensitive, map: _, ...sameNames } = flags;
  const fields = {
    query,
    answers: answer,
    correct_looks_like: correctLooksLike,
    answer_must_contain: mustContain,
    acceptable_sources: source,
    time_sensitive: timeSensitive,
    ...sameNames,
  };
  const { added, set } = await addQuery(file, fields, map);
  for (const { code, message } of adviseOn([added], [added], new Date().toISOString().slice(0, 10)))
    if (ABOUT_ONE_ROW.test(code)) say(`Warning: ${message}`);
  const text = `Added ${added.id}. ${set.source} has ${count(set.queries.length, 'row')}; its new version, ${set.version}, starts a new series.`;
  show({ kind: 'text', text });
}
