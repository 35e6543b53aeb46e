import { memo } from '../../core/collections.js';
import { canonicalJson } from '../../core/json.js';
import { MODEL_NOTE, type ModelNote, modelNotesIn } from '../../core/model-notes.js';
import { CONCESSIONS, conceding, isConcession, knownConcessions } from '../../models/concessions.js';
import type { Concession, Model } from '../../models/model.js';
import { perSession, type Session } from '../session.js';

// What a run has learnt of its models is kept as events, so that it holds for a resume, a rescore and the report.

const stored = async ({ store, runId }: Session): Promise<ModelNote[]> => modelNotesIn(await store.runs.events(runId));

const known = perSession(async (session) => new Map((await stored(session)).map((it) => [canonicalJson(it), it])));

/** Notes something once for the run. */
export async function noteOf(session: Session, model: Model, what: Omit<ModelNote, 'model' | 'setup'>): Promise<void> {
  const data = { model: model.name, setup: model.identity, ...what };
  const notes = await known(session);
  if (notes.has(canonicalJson(data))) return;
  notes.set(canonicalJson(data), data);
  await session.store.runs.note(session.runId, MODEL_NOTE, data);
}

export function concede(session: Session, model: Model, conceded: Concession): Promise<void> {
  return noteOf(session, model, { conceded, note: CONCESSIONS[conceded].note });
}

/** Whether the model has once given a usable reply in this use. Another process may have seen it. */
export async function isProven(session: Session, { identity }: Model, use: string): Promise<boolean> {
  const proves = ({ setup, proved }: ModelNote): boolean => setup === identity && proved === use;
  return [...(await known(session)).values()].some(proves) || (await stored(session)).some(proves);
}

const forms = perSession(() => new Map<Model, Map<string, Model>>());

/** The model as this run asks it, for all providers alike. Only OpenAI's Responses API `searches`. */
export async function asAsked(session: Session, model: Model, searches: boolean): Promise<Model> {
  for (const concession of await knownConcessions(model)) await concede(session, model, concession);
  const own = [...(await known(session)).values()].filter(({ setup }) => setup === model.identity);
  const concessions = own.map(({ conceded }) => conceded).filter(isConcession);
  if (searches && model.wire === 'chat') concessions.push('responses_api');
  const ofModel = memo(forms(session), model, () => new Map<string, Model>());
  return memo(ofModel, concessions.join(), () => conceding(model, concessions));
}
