import { isObject, type JsonObject } from '../core/json.js';
import type { Wire } from './model.js';

/** An object over its defaults; a null counts as left out. */
export function over(defaults: JsonObject, value: unknown): JsonObject {
  const given = Object.entries(isObject(value) ? value : {}).filter(([, field]) => field !== null);
  return { ...defaults, ...Object.fromEntries(given) };
}

/** The objects in a list, or those of them that have this `type`. */
export function objectsOf(list: unknown, type?: string): JsonObject[] {
  return Array.isArray(list) ? list.filter(isObject).filter((item) => type === undefined || item.type === type) : [];
}

const each = (list: unknown, fill: (item: JsonObject, index: number) => JsonObject): JsonObject[] | undefined =>
  Array.isArray(list) ? objectsOf(list).map(fill) : undefined;

/** Some servers send a call's arguments as an object, not as JSON text. */
const asText = (input: unknown): string => (typeof input === 'string' ? input : JSON.stringify(input ?? {}));

function chatChoice({ message, finish_reason }: JsonObject, index: number): JsonObject {
  const said = over({}, message);
  const tool_calls = each(said.tool_calls, (call) => {
    const called = over({}, call.function);
    return { ...call, type: 'function', function: { ...called, arguments: asText(called.arguments) } };
  });
  const parts = each(said.content, (part) => part)?.filter(({ type = 'text' }) => type === 'text');
  const content = parts?.map(({ text }) => text).join('') ?? said.content;
  return { index, finish_reason: finish_reason ?? null, message: { ...said, role: 'assistant', content, tool_calls } };
}

function responsesItem(item: JsonObject, index: number): JsonObject {
  const id = `item_${index}`;
  if (item.type === 'function_call') return { ...over({ id, call_id: '' }, item), arguments: asText(item.arguments) };
  if ((item.type ?? 'message') !== 'message') return item;
  const content = each(item.content, (part) => over({ type: 'output_text', annotations: [] }, part));
  return { ...over({ id, type: 'message', role: 'assistant' }, item), content };
}

/**
 * A reply with the fields that the SDK insists on and gateways often leave out. Its token counts are
 * placeholders: cost is read from the reply as it came.
 */
export function filledIn(wire: Wire, body: JsonObject): JsonObject {
  const usage = { input_tokens: 0, output_tokens: 0 };
  switch (wire) {
    case 'chat':
    case 'compatible':
      return { choices: each(body.choices, chatChoice) };
    case 'responses':
      return { ...over({}, body), output: each(body.output, responsesItem), usage };
    case 'anthropic':
      return { ...body, type: 'message', content: each(body.content, (part) => over({ type: 'text' }, part)), usage };
    case 'bedrock':
      return {
        ...over({ stopReason: 'end_turn' }, body),
        output: { message: over({ role: 'assistant' }, over({}, body.output).message) },
        usage: { inputTokens: 0, outputTokens: 0, totalTokens: 0 },
      };
    case 'google':
      return { ...body, usageMetadata: undefined };
  }
}
