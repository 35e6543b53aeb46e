import { InputError } from '../../../core/errors.js';
import type { RunEvent } from '../../../core/run.js';
import type { RunData } from '../../../report/data.js';
import { gapIn, missingGrades } from './gaps.js';
import { type Limits, watched } from './limits.js';

const ACCEPTED = 'accepted';

/** Whether a run with these events is this provider's level or, with none named, that of all. */
export function isAccepted(events: RunEvent[], name?: string): boolean {
  return events.some(({ kind, data: { only } }) => kind === ACCEPTED && (!Array.isArray(only) || only.includes(name)));
}

/** Makes a run the level that the watched providers are held to. @throws InputError if it did not measure them fully. */
export async function accept(data: RunData, limits: Limits): Promise<RunData> {
  const missing = missingGrades(data);
  for (const name of watched(data, limits)) {
    const gap = gapIn(data, name, missing);
    if (gap) throw new InputError(`Run ${data.run.id} cannot be the accepted level, since ${name} has ${gap}`);
  }
  const whose = limits.only?.length ? { only: limits.only } : {};
  const event = { runId: data.run.id, scoringId: null, kind: ACCEPTED, data: whose, at: Date.now() };
  await data.store.runs.addEvent(event);
  return { ...data, events: [...data.events, event] };
}
