import type { Place } from '../../config/source.js';
import { count, grouped } from '../../core/words.js';
import { adviseOn } from '../../queries/advice.js';
import { loadQuerySet } from '../../queries/load.js';
import { isExpired } from '../../queries/select.js';
import { show, showJson } from '../output.js';
import { chosenFile, type MapFlags } from './files.js';

const EXAMPLES = 25;

export interface CheckFlags extends MapFlags {
  json?: boolean;
}

export async function check(named: string | undefined, flags: CheckFlags, place: Place): Promise<void> {
  const { file, map } = await chosenFile(named, flags, place);
  const loaded = await loadQuerySet(file, { map });
  const { source, version, queries } = loaded.set;
  const today = new Date().toISOString().slice(0, 10);
  const asked = queries.filter((query) => !query.tuning && !isExpired(query, today));
  const warnings = [...loaded.warnings, ...adviseOn(queries, asked, today, flags.json ? queries.length : EXAMPLES)];
  if (flags.json) return showJson({ source, version, rows: queries.length, asked: asked.length, warnings });
  const text = `${source}: ${count(queries.length, 'row')}, of which a run asks ${grouped(asked.length)}. Version ${version}.`;
  show({ kind: 'text', text });
  show({ kind: 'list', items: warnings.map(({ message }) => message) });
}
