import { messageOf } from '../../core/errors.js';
import type { Cost, Purpose, Reply, Scope } from '../../core/exchange.js';
import { digest } from '../../core/json.js';
import type { Gate } from '../../http/gate.js';
import { type Conversation, requestFor, type Said, saidIn } from '../../models/conversation.js';
import type { Model } from '../../models/model.js';
import { priceOf } from '../../models/price.js';
import { readModelReply } from '../../models/reading.js';
import type { Answered, Call } from '../ledger.js';
import { perSession, type Session } from '../session.js';

/** On whose behalf a model is asked. An open trial is one. */
export interface Caller {
  session: Session;
  call<T>(call: Call<T>): Promise<Answered<T>>;
}

/** A caller for work that belongs to no trial. */
export function callerFor(session: Session, scope: Scope): Caller {
  return { session, call: (call) => session.ledger.call(scope, call) };
}

export interface Asking extends Conversation {
  purpose: Purpose;
  /** The same request is replayed within its scope, unless this differs. */
  salt?: string;
}

export type ModelReply =
  ({ ok: true; cost: Cost; startedAt: number; latencyMs: number } & Said) | { ok: false; message: string };

/** Tokens that a vendor adds around a request, for its chat template and its tools. */
const HIDDEN_TOKENS = 600;

function gateOf(session: Session, model: Model): Gate {
  const { name, baseUrl, key, aws, concurrency, ratePerSecond, keyName } = model;
  for (const secret of [key, aws?.accessKeyId, aws?.secretAccessKey, aws?.sessionToken]) session.redactor.add(secret);
  const rateGroup = `model ${digest([name, baseUrl, key])}`;
  const keyHint = `Check ${keyName}, then run the same command to go on.`;
  return session.gate(`${rateGroup} ${concurrency} ${ratePerSecond}`, {
    name,
    concurrency,
    rateGroup,
    ratePerSecond,
    keyHint,
  });
}

const warnedOf = perSession(() => new Set<string>());

async function failure(session: Session, model: Model, cause: string): Promise<ModelReply> {
  const message = session.redactor.text(`${model.name} failed: ${cause}`);
  const first = !warnedOf(session).has(model.name);
  warnedOf(session).add(model.name);
  if (first) await session.warn({ code: 'model_failed', message: `A call to ${message}` });
  return { ok: false, message };
}

/**
 * Asks a model for one turn. The call is limited, retried, budgeted, redacted, stored and replayed as a search is.
 * @throws Pending when it cannot be made now.
 */
export async function askModel(caller: Caller, model: Model, asking: Asking): Promise<ModelReply> {
  const { session } = caller;
  const gate = gateOf(session, model);
  const request = await requestFor(model, asking).catch((error: unknown) => messageOf(error));
  if (typeof request === 'string') return failure(session, model, request);
  const body = request.body ?? '';
  const { reading, attempt } = await caller.call<Reply>({
    purpose: asking.purpose,
    step: `model ${digest([model.identity, body, asking.salt])}`,
    gate,
    retries: session.config.settings.retries,
    // No token is shorter than a byte.
    worstUsd: priceOf(model, {
      input_tokens: Buffer.byteLength(body) + (asking.tools ? HIDDEN_TOKENS : 0),
      output_tokens: model.maxOutputTokens,
    }),
    async send(signal) {
      // An AWS signature goes stale while a call waits for its turn.
      const fresh = model.aws?.accessKeyId ? await requestFor(model, asking) : request;
      return session.http.send(fresh, { timeoutMs: model.timeoutSeconds * 1000, signal });
    },
    read: (reply, sent) => readModelReply(model, reply, sent),
  });
  if (!reading.ok) return failure(session, model, reading.failure.message);
  try {
    const said = await saidIn(model, asking, reading.value);
    return { ok: true, cost: reading.cost, startedAt: attempt.startedAt, latencyMs: attempt.latencyMs, ...said };
  } catch (error) {
    return failure(session, model, `The reply could not be read: ${messageOf(error).slice(0, 200)}`);
  }
}
