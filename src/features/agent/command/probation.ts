import { Pending } from '../../../core/errors.js';
import { perSession } from '../../../engine/session.js';
import type { StageTrial } from '../../../engine/trial.js';
import type { OwnActed } from '../own.js';

/** The driver gives up sooner, unless a provider's failure has hidden the command's own. */
const MOST_FAILED_QUERIES = 5;

const recordOf = perSession(() => ({ answered: false, failedQueries: new Set<string>() }));

/**
 * Holds back a failure until the command has answered once in this run. The driver then starts one query at a time and
 * soon stops, and the tasks that failed are done again once the command is mended.
 * @throws Pending if it has never answered.
 */
export async function requireProven({ session, query }: StageTrial, { record, letDown }: OwnActed): Promise<void> {
  const known = recordOf(session);
  known.answered ||= Boolean(record.answer);
  if (known.answered || letDown) return;
  const stored = session.scoringId === null ? [] : await session.store.trials.summaries(session.scoringId);
  known.answered ||= stored.some(({ facts }) => facts.declined === false);
  if (known.answered) return;
  const message = `Your agent failed on its first tasks, so the run was stopped. Mend it, and run the same command. ${record.fault}`;
  if (known.failedQueries.add(query.id).size >= MOST_FAILED_QUERIES)
    session.stop(new Pending('agent_failing', message));
  throw new Pending('model_unproven', message);
}
