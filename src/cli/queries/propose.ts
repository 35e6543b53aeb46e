import type { Place } from '../../config/source.js';
import { count } from '../../core/words.js';
import { proposeGold } from '../../features/gold/propose.js';
import { loadConfig, loadNamed } from '../../protocols/composed.js';
import { formatFor } from '../../queries/write.js';
import { withStore } from '../../store/store.js';
import { type AttendFlags, attend } from '../attend.js';
import { EXIT } from '../exit.js';
import { say } from '../output.js';
import { type OutputFlags, putRows } from './files.js';

export async function propose(run: string | undefined, flags: OutputFlags & AttendFlags, place: Place): Promise<void> {
  const { output = '-' } = flags;
  // A name that cannot be written is refused before anything is spent.
  if (output !== '-') formatFor(output);
  const config = await loadConfig(place);
  const found = await withStore(config.store, { create: false }, async (store) => {
    const data = await loadNamed(store, run);
    return attend(flags, (controls) => proposeGold(config, data, controls));
  });
  if (!found) return;
  const { rows, wanting, proposed, pending } = found;
  await putRows(rows, flags);
  const file = output === '-' ? 'FILE' : output;
  say(`Proposed an answer for ${proposed} of ${count(wanting, 'query', 'queries')} with no gold.`);
  if (proposed > 0)
    say(
      `They are model-labelled until you review them with "searchproof queries accept ${file}". Then run "searchproof rescore --queries ${file}": no search is repeated.`,
    );
  if (pending === 0) return;
  say(`${count(pending, 'query was', 'queries were')} not reached. Run the command again to go on.`);
  process.exitCode ??= EXIT.pending;
}
