import { isObject, type JsonObject } from '../core/json.js';
import { wordsIn } from '../http/refusals.js';
import type { Wire } from './model.js';
import { objectsOf, over } from './sparse.js';

/**
 * Why a model stopped.
 * - `length`: at the cap on output. `too_long`: at the end of its context.
 * - `refusal`: it, or a filter, declined the request.
 * - `unwanted_call`: it called a tool where none was allowed.
 * - `paused`: it goes on if its turn is sent back.
 */
export interface Ending {
  kind: 'done' | 'length' | 'too_long' | 'refusal' | 'unwanted_call' | 'paused' | 'error';
  /** In the vendor's words. */
  reason: string;
}

// The AI SDK's own names are too coarse: it gives "other" for OpenRouter's "error", and "stop" for Anthropic's pause.
const KINDS: [Ending['kind'], RegExp][] = [
  ['too_long', /context_window|model_length/i],
  ['length', /^(length|max_(output_)?tokens|continuation|incomplete)$/i],
  ['refusal', /refusal|content_filter|guardrail|safety|recitation|blocklist|prohibited|^(spii|language|blocked)$/i],
  ['unwanted_call', /^(unexpected_tool_call|too_many_tool_calls)$/i],
  ['paused', /^pause_turn$/],
  ['error', /error|malformed|failed|cancell?ed|abort|insufficient|^(other|in_progress|queued)$/i],
];

function stopOf(wire: Wire, body: JsonObject): { reason: unknown; error?: unknown } {
  switch (wire) {
    case 'chat':
    case 'compatible': {
      const [{ finish_reason, message, error } = {}] = objectsOf(body.choices);
      return { reason: over({}, message).refusal ? 'refusal' : finish_reason, error };
    }
    case 'responses': {
      const refused = objectsOf(body.output).some(({ content }) => objectsOf(content, 'refusal').length > 0);
      return { reason: refused ? 'refusal' : (over({}, body.incomplete_details).reason ?? body.status) };
    }
    case 'anthropic':
      return { reason: body.stop_reason };
    case 'bedrock':
      return { reason: body.stopReason };
    case 'google': {
      const [candidate] = objectsOf(body.candidates);
      return { reason: over({}, body.promptFeedback).blockReason ? 'blocked' : candidate?.finishReason };
    }
  }
}

export function endingOf(wire: Wire, body: JsonObject): Ending {
  const { reason: given, error = body.error } = stopOf(wire, body);
  const reason = typeof given === 'string' ? given.slice(0, 100) : '';
  const words = wordsIn(error);
  const code = isObject(error) && typeof error.code === 'number' ? ` (${error.code})` : '';
  if (words !== '') return { kind: 'error', reason: `${words}${code}` };
  return { kind: KINDS.find(([, names]) => names.test(reason))?.[0] ?? 'done', reason };
}
