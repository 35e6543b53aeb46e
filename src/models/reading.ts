import { type Attempt, type Failure, failed, type Reading, type Reply } from '../core/exchange.js';
import { isObject } from '../core/json.js';
import { jsonOf, reasonOf, statusFailure } from '../http/classify.js';
import type { Model, Wire } from './model.js';
import { costOf } from './price.js';

/** A reply is whole if it has one of these fields. */
const REPLY_FIELDS: Record<Wire, string[]> = {
  responses: ['output'],
  chat: ['choices'],
  compatible: ['choices'],
  anthropic: ['content'],
  google: ['candidates', 'promptFeedback'],
  bedrock: ['output'],
};

/** OpenAI sends 429 and Anthropic 400 when the credit is used up; Google sends 400 for a bad key. */
function modelFailure(reply: Reply): Failure | null {
  const failure = statusFailure(reply);
  if (!failure) return null;
  const body = reply.body.toString('utf8', 0, 4000);
  if (/insufficient_quota|credit balance is too low/.test(body)) return { ...failure, kind: 'no_credit' };
  return /API_KEY_INVALID/.test(body) ? { ...failure, kind: 'bad_key' } : failure;
}

/** Whether a reply is usable, and what it cost. */
export function readModelReply(model: Model, reply: Reply, { startedAt }: Attempt): Reading<Reply> {
  const failure = modelFailure(reply);
  if (failure) return { ok: false, failure };
  const body = jsonOf(reply);
  const filled = (value: unknown): boolean =>
    isObject(value) || (Array.isArray(value) && (value.length > 0 || model.wire === 'anthropic'));
  if (!isObject(body) || !REPLY_FIELDS[model.wire].some((field) => filled(body[field])))
    return failed('unavailable', `The reply holds no message: ${reasonOf(reply)}`);
  return { ok: true, value: reply, cost: costOf(model, body, startedAt) };
}
