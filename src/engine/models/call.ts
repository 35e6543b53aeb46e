import { type Failure, RUN_SCOPE } from '../../core/exchange.js';
import { newId } from '../../core/ids.js';
import { userMessage } from '../../models/conversation.js';
import type { Model } from '../../models/model.js';
import { perSession, type Session } from '../session.js';
import { type Asking, type Caller, callerFor } from './caller.js';
import { CONTEXT_FIX, failedQueries, fixFor, requireProof, sharedCheck, stopFor } from './health.js';
import { noteOf } from './notes.js';
import { sendTurn, type Turn } from './send.js';

export { type Caller, callerFor } from './caller.js';

/** `tooLong`: the conversation outgrew the model's context. */
export type ModelReply = Turn | { ok: false; message: string; tooLong?: boolean };

const useOf = ({ purpose, tools, maxSearches }: Asking): string =>
  maxSearches ? 'own search' : tools ? `${purpose} with tools` : purpose;

/** Tells a model that is down from a request that it cannot take, by asking it something short in the same way. */
async function requireAlive(session: Session, model: Model, asking: Asking, cause: string): Promise<void> {
  if (session.config.replay) return;
  await sharedCheck(session, `${model.identity} ${useOf(asking)}`, async () => {
    const messages = [userMessage(`<query>What is the capital of Australia?</query>\nCheck ${newId()}.`)];
    const control = { ...asking, messages, closed: false, retries: Math.max(1, session.config.settings.retries) };
    const turn = await sendTurn(callerFor(session, RUN_SCOPE), model, control);
    if (turn.ok) return;
    throw stopFor(session, `${model.name} keeps failing (${cause}), so the run was stopped.`, fixFor(cause));
  });
}

const warnedOf = perSession(() => new Set<string>());

async function failed(caller: Caller, model: Model, asking: Asking, failure: Failure): Promise<ModelReply> {
  const { session } = caller;
  const message = session.redactor.text(`${model.name} failed: ${failure.message}`);
  const tooLong = failure.kind === 'too_long';
  // A loop can shorten its conversation. A single prompt is as long as the settings make it, and a wordy provider must not be excused.
  if ((tooLong && asking.tools) || asking.storedAs) return { ok: false, message, tooLong };
  if (tooLong && useOf(asking) === 'answer' && !session.config.replay)
    throw stopFor(session, `${model.name} cannot read a prompt of this length (${failure.message}).`, CONTEXT_FIX);
  const alive = tooLong ? undefined : (): Promise<void> => requireAlive(session, model, asking, failure.message);
  const fix = tooLong ? CONTEXT_FIX : fixFor(failure.message);
  await requireProof(caller, model, useOf(asking), failure.message, fix, alive);
  const first = !warnedOf(session).has(model.name);
  warnedOf(session).add(model.name);
  if (first)
    await session.warn({ code: 'model_failed', message: `A call to ${message}${tooLong ? ` ${CONTEXT_FIX}` : ''}` });
  return { ok: false, message, tooLong };
}

/** Why a reply that came whole is still no answer, as words that follow the model's name. */
export function shortfallOf({ text, cutOff, ending }: Turn): string | undefined {
  if (cutOff)
    return `used up max_output_tokens before it ${text === '' ? 'answered' : 'had finished'}. Raise that setting.`;
  if (ending.kind === 'refusal') return `declined the request (${ending.reason}).`;
  return text === '' ? 'sent an empty reply.' : undefined;
}

/** Records whether a reply could be used. @throws Pending if it could not, and the model is unproven or keeps failing. */
export async function weighReply(caller: Caller, model: Model, use: string, shortfall?: string): Promise<void> {
  if (shortfall === undefined) {
    failedQueries(caller.session, model, use).clear();
    return noteOf(caller.session, model, { proved: use });
  }
  const fix = shortfall.includes('max_output_tokens') ? '' : 'Name another model under "models", or change its prompt.';
  await requireProof(caller, model, use, `It ${shortfall}`, fix);
}

/**
 * Asks a model for one turn. The call is limited, retried, budgeted, redacted, stored and replayed as a search is.
 * @throws Pending when it cannot be made now, and when the model is down or has never worked.
 */
export async function askModel(caller: Caller, model: Model, asking: Asking): Promise<ModelReply> {
  const turn = await sendTurn(caller, model, asking);
  if (!turn.ok) return failed(caller, model, asking, turn.failure);
  const callsTool = asking.tools && (turn.toolCalls.length > 0 || turn.ending.kind === 'unwanted_call');
  // A judge's reply is weighed once its label has been read. A loop has worked only when its last turn has.
  const goesOn = (callsTool && !asking.closed) || turn.ending.kind === 'paused';
  if (asking.purpose !== 'judge' && !goesOn && !asking.storedAs)
    await weighReply(caller, model, useOf(asking), callsTool || asking.takesAnyReply ? undefined : shortfallOf(turn));
  return turn;
}
