import type { Attempt, Cost, Failure, Reading, Reply } from '../core/exchange.js';
import { isObject, type JsonObject, mapStrings } from '../core/json.js';
import { grouped, shorten } from '../core/words.js';
import { jsonOf, reasonOf, statusFailure, wordsOf } from '../http/classify.js';
import { kindByWording, saysTooLong } from '../http/refusals.js';
import { wireOf } from './concessions.js';
import { endingOf } from './ending.js';
import type { Model, Wire } from './model.js';
import { costOf } from './price.js';
import { objectsOf, over } from './sparse.js';

/** Where a reply holds what the model said. */
const REPLY_FIELDS: Record<Wire, string[]> = {
  responses: ['output'],
  chat: ['choices'],
  compatible: ['choices'],
  anthropic: ['content'],
  google: ['candidates', 'promptFeedback'],
  bedrock: ['output'],
};

/** The strings under any of these field names, at any depth. */
function stringsAt(value: unknown, fields: string[]): string[] {
  const texts: string[] = [];
  mapStrings(value, (text, path) => fields.includes(String(path.at(-1))) && texts.push(text));
  return texts;
}

/** No server's window is as small as this, so a lower count is no sign of a cut. */
const SMALLEST_WINDOW = 1024;

/** A number of tokens that any tokenizer exceeds: each short word takes one at least, and English takes a third more. */
function fewestTokens(text: string): number {
  const words = text.match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,2}|[\p{L}\p{M}]{1,16}|\p{N}{1,3}/gu);
  return Math.floor(0.9 * Math.min(words?.length ?? 0, text.length / 4.5));
}

/** Local servers cut a prompt to fit their window, and say so only by the count of what they read. */
function cutInSilence({ wire }: Model, { inputTokens = 0 }: Cost, body = ''): Failure | undefined {
  // Such servers speak the formats of OpenAI and Anthropic.
  const checked = wire !== 'google' && wire !== 'bedrock' && inputTokens >= SMALLEST_WINDOW;
  if (!checked || inputTokens > body.length / 5) return undefined;
  const text = stringsAt(JSON.parse(body), ['content', 'text', 'output']).join(' ');
  // A count that fills a usual window exactly needs less of a gap to show a cut.
  const fillsWindow = [inputTokens, inputTokens + 1].some((tokens) => Number.isInteger(Math.log2(tokens)));
  if (inputTokens >= (fillsWindow ? text.length / 5 : fewestTokens(text))) return undefined;
  return {
    kind: 'too_long',
    message: `Its server cut the prompt to ${grouped(inputTokens)} tokens, and gave no error.`,
  };
}

/** What is wrong with a reply that has a good status. */
function faultIn({ wire }: Model, reply: Reply, body: JsonObject): Failure | undefined {
  const { kind, reason } = endingOf(wire, body);
  const message = `The reply ended in an error: ${shorten(reason, 300)}`;
  if (kind === 'too_long' || (kind === 'error' && saysTooLong(reason))) return { kind: 'too_long', message };
  if (kind === 'error') return { kind: kindByWording(reason) ?? 'unavailable', message };
  const results = wire === 'anthropic' ? objectsOf(body.content, 'web_search_tool_result') : [];
  if (results.length > 0 && results.every(({ content }) => over({}, content).error_code === 'too_many_requests'))
    return { kind: 'throttled', message: 'Its search tool answered too_many_requests.' };
  const parts = REPLY_FIELDS[wire].map((field) => body[field]);
  if (kind !== 'done' || stringsAt(parts, ['text', 'content', 'name']).some((text) => text.trim() !== ''))
    return undefined;
  const blank = parts.some((part) => part !== undefined);
  return {
    kind: 'unavailable',
    message: blank ? 'It sent an empty reply.' : `The reply holds no message: ${reasonOf(reply)}`,
  };
}

/** Whether a reply is usable, and what it cost. */
export function readModelReply(asked: Model, reply: Reply, { startedAt, request }: Attempt): Reading<Reply> {
  const refusal = statusFailure(reply);
  if (refusal) {
    const outgrown =
      ['refused', 'unavailable'].includes(refusal.kind) && (reply.status === 413 || saysTooLong(wordsOf(reply)));
    return { ok: false, failure: outgrown ? { ...refusal, kind: 'too_long' } : refusal };
  }
  const model = { ...asked, wire: wireOf(asked, request) };
  const json = jsonOf(reply);
  const body = isObject(json) ? json : {};
  const cost = costOf(model, body, startedAt);
  const failure = faultIn(model, reply, body) ?? cutInSilence(model, cost, request.body);
  if (!failure) return { ok: true, value: reply, cost };
  return { ok: false, failure, cost: cost.inputTokens === undefined ? undefined : cost };
}
