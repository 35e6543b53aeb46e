import { Pending } from '../core/errors.js';
import { keyOf } from '../core/trial.js';
import type { Hold } from '../engine/controls.js';
import type { Session } from '../engine/session.js';
import { type DriveEvents, drive } from './drive.js';
import type { Executor } from './execute.js';
import { isRacing, type Job, type QueryWork } from './plan.js';

/** One query may be more than a model can take, so a second is tried before the model is blamed. */
const TRIES = 2;

/**
 * Runs the first query alone, so that it proves the models before the other searches are bought. Gives the work that
 * is left. @throws Pending if a model has given nothing that can be graded.
 */
export async function proveModels(
  session: Session,
  job: Job,
  executor: Executor,
  work: QueryWork[],
  events: DriveEvents,
): Promise<QueryWork[]> {
  const finished = new Set<QueryWork>();
  const attempt = async (items: QueryWork[]): Promise<{ unproven?: Hold; searched: boolean }> => {
    const [done, holds] = [new Set<string>(), [] as Hold[]];
    let searched = false;
    await drive(session, job, executor, items, {
      ...events,
      onTrial(trial) {
        done.add(keyOf(trial));
        searched ||= !trial.facts.failure;
        events.onTrial(trial);
      },
      onSkip(key) {
        done.add(keyOf(key));
        events.onSkip(key);
      },
      onHold: (hold) => holds.push(hold),
    });
    for (const item of items) {
      item.keys = item.keys.filter((key) => !done.has(keyOf(key)));
      if (holds.length === 0) finished.add(item);
    }
    if (holds.length > 0) session.ledger.expectRepeats();
    for (const hold of holds) if (hold.reason !== 'model_unproven') events.onHold(hold);
    return { unproven: holds.find(({ reason }) => reason === 'model_unproven'), searched: searched || done.size === 0 };
  };

  // Each command that repeats a stopped one tries a query more, so that no few queries can block a run for ever.
  const stops = (await session.store.runs.events(session.runId)).filter(
    ({ kind, data }) => kind === 'stopped' && JSON.stringify(data).includes('"model_unproven"'),
  );
  const held: QueryWork[] = [];
  for (const item of work.filter(({ keys }) => keys.length > 0).slice(0, TRIES + stops.length)) {
    const { unproven, searched } = await attempt([item]);
    if (unproven) held.push(item);
    else if (searched) break;
  }
  // A failure is left ungraded once another reply has proven the model. Reading it again costs nothing.
  const { unproven } = held.length > 0 ? await attempt(held) : {};
  if (unproven) throw new Pending(unproven.reason, unproven.message);
  return isRacing(job) ? work : work.filter((item) => !finished.has(item));
}
