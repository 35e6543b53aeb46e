import { sumKnown } from '../../core/collections.js';
import { messageOf, Pending } from '../../core/errors.js';
import { type Attempt, type Cost, type Failure, paidUsd, type Reply, type SentRequest } from '../../core/exchange.js';
import { digest } from '../../core/json.js';
import { wordsOf } from '../../http/classify.js';
import type { Gate } from '../../http/gate.js';
import { conceding, concessionFor, wireOf } from '../../models/concessions.js';
import { requestFor } from '../../models/conversation.js';
import { authorised } from '../../models/credentials.js';
import type { Model, Wire } from '../../models/model.js';
import { priceOf, searchFeeOf, TOKENS_PER_SEARCH } from '../../models/price.js';
import { readModelReply } from '../../models/reading.js';
import { type Said, saidIn } from '../../models/said.js';
import type { Answered } from '../ledger.js';
import { perSession, type Session } from '../session.js';
import type { Asking, Caller } from './caller.js';
import { asAsked, concede, noteOf } from './notes.js';
import { stepFor } from './steps.js';

export type Turn = { ok: true; cost: Cost; startedAt: number; latencyMs: number; reply: Reply; wire: Wire } & Said;

/** Tokens that a vendor adds around a request, for its chat template and its tools. */
const HIDDEN_TOKENS = 600;

function modelGate(session: Session, model: Model): Gate {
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

/** By model, the dearest call that cost more than was reserved, as where thinking is not held to the cap on output. */
const overruns = perSession(() => new Map<string, number>());

async function signed(session: Session, model: Model, asking: Asking, request: SentRequest): Promise<SentRequest> {
  try {
    return await authorised(model, asking, request, (secret) => session.redactor.add(secret));
  } catch (error) {
    // A gateway on this machine may add its own.
    if (!model.mayCharge) return request;
    const gate = modelGate(session, model);
    gate.halt(
      new Pending(
        'bad_key',
        session.redactor.text(`${model.name} has no credentials (${messageOf(error)}). ${gate.keyHint}`),
      ),
    );
    throw gate.halted.reason;
  }
}

async function call(caller: Caller, model: Model, asking: Asking, request: SentRequest): Promise<Answered<Reply>> {
  const { session } = caller;
  const gate = modelGate(session, model);
  const body = request.body ?? '';
  const { maxSearches = 0, storedAs } = asking;
  // No token is shorter than a byte. What a model's own searches add can only be guessed.
  const tokensUsd = priceOf(model, {
    input_tokens: Buffer.byteLength(body) + (asking.tools ? HIDDEN_TOKENS : 0) + maxSearches * TOKENS_PER_SEARCH,
    output_tokens: model.maxOutputTokens,
  });
  const mostUsd = sumKnown([tokensUsd, maxSearches && maxSearches * searchFeeOf(model)]);
  try {
    const answered = await caller.call<Reply>({
      purpose: asking.purpose,
      step: storedAs ?? (await stepFor(caller, model, asking, body)),
      replayOnly: storedAs !== undefined,
      gate,
      retries: asking.retries ?? session.config.settings.retries,
      worstUsd: mostUsd === null ? null : Math.max(mostUsd, overruns(session).get(model.identity) ?? 0),
      send: async (signal): Promise<Attempt> =>
        session.http.send(await signed(session, model, asking, request), {
          timeoutMs: model.timeoutSeconds * 1000,
          signal,
        }),
      read: (reply, sent) => readModelReply(model, reply, sent),
      stands: ({ kind }) => kind === 'too_long' && asking.tools !== undefined,
    });
    const paid = (answered.reading.cost && paidUsd(answered.reading.cost)) ?? 0;
    if (paid > Math.max(mostUsd ?? 0, overruns(session).get(model.identity) ?? 0))
      overruns(session).set(model.identity, paid);
    return answered;
  } catch (error) {
    // With no key, credit or capacity for the model, a search would be bought in vain.
    if (gate.halted.aborted) session.halt(gate.halted.reason);
    throw error;
  }
}

/** One turn, in a form that the model takes. Where its server refuses a parameter, the run does without it from then on. */
export async function sendTurn(
  caller: Caller,
  given: Model,
  asking: Asking,
): Promise<Turn | { ok: false; failure: Failure }> {
  const { session } = caller;
  const model = await asAsked(session, given, asking.maxSearches !== undefined);
  const request = await requestFor(model, asking).catch((error: unknown) => messageOf(error));
  if (typeof request === 'string') return { ok: false, failure: { kind: 'refused', message: request } };
  const { reading, attempt } = await call(caller, model, asking, request);
  if (!reading.ok) {
    const refusal = reading.failure.kind === 'refused' && !asking.storedAs && attempt.reply;
    const concession = refusal && concessionFor(model, wordsOf(refusal), request.body ?? '');
    if (!concession) return { ok: false, failure: reading.failure };
    await concede(session, given, concession);
    return sendTurn(caller, given, asking);
  }
  const asSent = wireOf(model, attempt.request) === model.wire ? model : conceding(given, []);
  const said = await saidIn(asSent, asking, reading.value).catch((error: unknown) => messageOf(error));
  if (typeof said === 'string')
    return {
      ok: false,
      failure: { kind: 'unreadable', message: `The reply could not be read: ${said.slice(0, 200)}` },
    };
  if (said.answeredAs) await noteOf(session, given, { answeredAs: said.answeredAs });
  return {
    ok: true,
    cost: reading.cost,
    startedAt: attempt.startedAt,
    latencyMs: attempt.latencyMs,
    reply: reading.value,
    wire: asSent.wire,
    ...said,
  };
}
