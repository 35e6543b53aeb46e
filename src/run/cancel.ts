import { InputError, Pending } from '../core/errors.js';
import type { Session } from '../engine/session.js';
import type { Store } from '../store/store.js';

const CANCEL_POLL_MS = 1000;

/** Stops the session when another process cancels its run. */
export async function obeyCancel(session: Session): Promise<void> {
  const cancels = (): Promise<number> => session.store.runs.countEvents(session.runId, 'cancel');
  const before = await cancels();
  const timer = setInterval(async () => {
    if ((await cancels().catch(() => before)) > before)
      session.stop(new Pending('interrupted', 'The run was cancelled. Run the same command to go on.'));
  }, CANCEL_POLL_MS);
  session.onClose(async () => clearInterval(timer));
}

/** Tells whoever works on a run to stop, and gives its id. */
export async function cancelRun(store: Store, name?: string): Promise<string> {
  const { id } = await store.runs.find(name);
  if ((await store.runs.latestScoring(id)).complete) throw new InputError(`Run ${id} is already complete.`);
  await store.runs.note(id, 'cancel');
  return id;
}
