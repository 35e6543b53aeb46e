import { existsSync, realpathSync } from 'node:fs';
import { queryFile } from '../../config/inputs.js';
import type { Place } from '../../config/source.js';
import { InputError } from '../../core/errors.js';
import type { JsonObject } from '../../core/json.js';
import { count } from '../../core/words.js';
import { loadConfig } from '../../protocols/composed.js';
import { formatRows, writeQueries } from '../../queries/write.js';
import { emit, say } from '../output.js';

export interface MapFlags {
  map?: Record<string, string>;
}

export interface OutputFlags extends MapFlags {
  output?: string;
}

/** The query file and its mapping, as `run` would have them. */
export async function chosenFile(
  named: string | undefined,
  { map }: MapFlags,
  place: Place,
): Promise<{ file: string } & MapFlags> {
  const config = await loadConfig(place);
  const file = queryFile(config, named);
  if (file === undefined) throw new InputError('Name a query file, or set "queries" in searchproof.yaml.');
  return { file, map: { ...config.settings.map, ...map } };
}

export function refuseToOverwrite(input: string, { output }: OutputFlags): void {
  if (output !== undefined && existsSync(output) && existsSync(input) && realpathSync(output) === realpathSync(input))
    throw new InputError({ file: output, message: 'This is the file being read.', fix: 'Give -o another name.' });
}

export async function putRows(rows: JsonObject[], { output }: OutputFlags): Promise<void> {
  if (output === undefined || output === '-') return emit(formatRows(rows, 'jsonl'));
  await writeQueries(output, rows);
  say(`Wrote ${count(rows.length, 'query', 'queries')} to ${output}`);
}
