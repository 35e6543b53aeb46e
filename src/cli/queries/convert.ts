import type { Place } from '../../config/source.js';
import { loadQuerySet } from '../../queries/load.js';
import { say } from '../output.js';
import { chosenFile, type OutputFlags, putRows, refuseToOverwrite } from './files.js';

export async function convert(named: string | undefined, flags: OutputFlags, place: Place): Promise<void> {
  const { file, map } = await chosenFile(named, flags, place);
  refuseToOverwrite(file, flags);
  const { set, warnings } = await loadQuerySet(file, { map });
  for (const { message } of warnings) say(message);
  await putRows(set.queries, flags);
}
