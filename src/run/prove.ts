import { once } from 'node:events';
import { canonicalJson } from '../core/json.js';
import type { Query } from '../core/query.js';
import type { TrialKey } from '../core/trial.js';
import type { Hold } from '../engine/controls.js';
import { PROOF_QUERIES } from '../engine/models/health.js';
import type { RunProvider } from '../engine/providers.js';
import type { Session } from '../engine/session.js';
import { type DriveEvents, drive } from './drive.js';
import type { Executor } from './execute.js';
import type { Job, QueryWork } from './plan.js';

function signal(): { given: Promise<void>; give(): void } {
  let give = (): void => {};
  const given = new Promise<void>((resolve) => {
    give = resolve;
  });
  return { given, give };
}

/** Each command that repeats a stopped one tries a query more, so that no few queries can block a run for ever. */
async function triesOf({ store, runId }: Session): Promise<number> {
  const stops = (await store.runs.events(runId)).filter(({ kind }) => kind === 'stopped');
  return PROOF_QUERIES + stops.filter(({ data }) => JSON.stringify(data).includes('"model_unproven"')).length;
}

/** Drives the work one query at a time until a trial has proven the models, so that nothing is bought that cannot be graded. */
export async function driveProving(
  session: Session,
  job: Job,
  executor: Executor,
  work: QueryWork[],
  events: DriveEvents,
): Promise<void> {
  const first = work.filter(({ keys }) => keys.length > 0).slice(0, await triesOf(session));
  const alone = first.map(({ query, keys, pooled }) => ({
    query,
    left: keys.length + Number(pooled),
    ...signal(),
  }));
  const proof = signal();
  const released = Promise.race([proof.given, session.stopped.aborted || once(session.stopped, 'abort')]);
  const held = new Map<Query, TrialKey[]>();
  let [proven, cutShort] = [false, false];
  let unproven: Hold | undefined;
  // A row may have an answering model of its own.
  const modelOf = ({ spec }: RunProvider): string => canonicalJson(spec.answer_model ?? null);
  const searching = new Map(session.providers.filter(({ record }) => !record.baseline).map((it) => [it.name, it]));
  const untried = new Set([...searching.values()].map(modelOf));

  const note = (query: Query, keys: TrialKey[], hold: Hold | undefined, proves: boolean): boolean => {
    const turn = alone.find((it) => it.query === query);
    if (!hold && proves) {
      proven = true;
      proof.give();
    }
    const holds = hold?.reason === 'model_unproven';
    if (holds) {
      held.set(query, [...(held.get(query) ?? []), ...keys]);
      unproven = hold;
    }
    if (turn && --turn.left === 0) turn.give();
    return holds;
  };
  const gated: Executor = {
    ...executor,
    async trial(key, query) {
      const place = alone.findIndex((it) => it.query === query);
      if (!proven && place !== 0) await Promise.race([released, alone.at(place < 0 ? -1 : place - 1)?.given]);
      cutShort ||= place < 0 && !proven && held.size >= alone.length;
      if (session.stopped.aborted || cutShort) return {};
      const { trial, hold } = await executor.trial(key, query);
      const searched = searching.get(key.provider);
      // Where only the pool is judged, the trial has asked no model.
      const judged = trial?.facts.pooled !== false || trial.facts.judged !== undefined;
      const works = searched !== undefined && !hold && !trial?.facts.failure;
      if (works) untried.delete(modelOf(searched));
      return note(query, [key], hold, works && judged && untried.size === 0) ? {} : { trial, hold };
    },
    async pool(query) {
      if (cutShort) return undefined;
      const hold = await executor.pool(query);
      return note(query, [], hold, untried.size === 0 && alone.some((it) => it.query === query) && !held.has(query))
        ? undefined
        : hold;
    },
  };
  await drive(session, job, gated, work, events);
  if (!unproven || session.stopped.aborted) return;

  // A failure is left ungraded once another reply has proven the model. Reading it again costs nothing.
  const again = work.flatMap((item) => (held.has(item.query) ? { ...item, keys: held.get(item.query) ?? [] } : []));
  session.ledger.expectRepeats();
  if (cutShort) events.onHold(unproven);
  else await drive(session, job, executor, again, events);
}
