import { isObject, type JsonObject } from '../core/json.js';
import { literal } from './literal.js';
import { keyOf } from './names.js';

// The attribute names of OpenTelemetry's GenAI conventions and OpenInference, and those that frameworks use instead.
// OpenInference's `tool.parameters` is not among them: it holds the tool's schema, not a call's arguments.
const TOOL_NAMES = ['gen_ai.tool.name', 'tool.name', 'ai.toolCall.name'];
const TOOL_INPUTS = [
  'gen_ai.tool.call.arguments',
  'gen_ai.tool.input',
  'gen_ai.tool.args',
  'gcp.vertex.agent.tool_call_args',
  'ai.toolCall.args',
  'ai.toolCall.input',
  'tool_arguments',
  'traceloop.entity.input',
  'input.value',
  'gen_ai.retrieval.query.text',
];
const SPAN_KINDS = ['gen_ai.operation.name', 'openinference.span.kind', 'traceloop.span.kind'];

const REQUESTED_TOOL = /^(llm\.output_messages\..*\.tool_call\.function)\.name$/;

const SEARCH_TOOL = /search|retriev|tavily|serp|brave|duckduckgo|perplexity|(^|[^a-z])(exa|bing|google)$/i;
const QUERY_KEYS = [
  'query',
  'q',
  'searchquery',
  'queries',
  'searchqueries',
  'question',
  'searchterm',
  'keywords',
  'objective',
];
const WRAPPERS = ['kwargs', 'inputs', 'input', 'arguments', 'args', 'params', 'inputstr'];
const LEVELS = [
  'resourceSpans',
  'resource_spans',
  'batches',
  'scopeSpans',
  'scope_spans',
  'instrumentationLibrarySpans',
  'spans',
];

const objectsIn = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isObject) : []);

export const isTrace = (fields: JsonObject): boolean =>
  LEVELS.slice(0, -1).some((level) => Array.isArray(fields[level]));

function spansIn(object: JsonObject): JsonObject[] {
  const level = LEVELS.find((name) => Array.isArray(object[name]));
  return level ? objectsIn(object[level]).flatMap(spansIn) : [object];
}

/** OTLP wraps each value in an object that names its type. */
function unwrap(value: unknown): unknown {
  if (!isObject(value)) return undefined;
  const [list, pairs] = [value.arrayValue ?? value.array_value, value.kvlistValue ?? value.kvlist_value];
  if (isObject(list)) return objectsIn(list.values).map(unwrap);
  return isObject(pairs) ? attributesOf(pairs.values) : (value.stringValue ?? value.string_value);
}

const attributesOf = (pairs: unknown): JsonObject =>
  Object.fromEntries(objectsIn(pairs).map(({ key, value }) => [key, unwrap(value)]));

function queriesIn(input: unknown): string[] {
  const value = literal(input);
  // Arguments that were cut short or hidden are not a query.
  if (typeof value === 'string') return /^\s*(\{\s*["']|$)|^[_<[]*redacted[_>\]]*$/i.test(value) ? [] : [value];
  if (Array.isArray(value)) return value.flatMap(queriesIn);
  if (!isObject(value)) return [];
  const byKey = new Map(Object.entries(value).map(([name, item]) => [keyOf(name), item]));
  return [...QUERY_KEYS, ...WRAPPERS].map((key) => queriesIn(byKey.get(key))).find((found) => found.length > 0) ?? [];
}

export interface ToolCall {
  tool: string;
  isSearch: boolean;
  queries: string[];
  traceId: string;
  /** One search can show three times: as a model's request, as the tool's span, and as a retrieval inside that. */
  seenAs: 'request' | 'tool' | 'retrieval';
}

/** The calls that a model asked for. Where only the model's client is traced, nothing else shows them. */
function requestsIn(attributes: JsonObject): { tool: string; input: unknown }[] {
  const flattened = Object.entries(attributes).flatMap(([key, name]) => {
    const [, call] = key.match(REQUESTED_TOOL) ?? [];
    return call ? { tool: String(name), input: attributes[`${call}.arguments`] } : [];
  });
  const parts = objectsIn(literal(attributes['gen_ai.output.messages'])).flatMap(({ parts }) => objectsIn(parts));
  const calls = parts.filter(({ type }) => type === 'tool_call');
  return [...flattened, ...calls.map((call) => ({ tool: String(call.name), input: call.arguments }))];
}

/** The tool calls and retrievals in an OTLP JSON export. */
export function toolCalls(trace: JsonObject): ToolCall[] {
  return spansIn(trace).flatMap((span): ToolCall[] => {
    const attributes = attributesOf(span.attributes);
    const traceId = String(span.traceId ?? span.trace_id ?? '');
    const first = (names: string[]): unknown => names.map((name) => attributes[name]).find((it) => it !== undefined);
    const [kind, named] = [String(first(SPAN_KINDS)), first(TOOL_NAMES)];
    if (!named && !/tool|retriev/i.test(kind) && !String(span.name).startsWith('execute_tool '))
      return requestsIn(attributes).map(({ tool, input }) => ({
        tool,
        isSearch: SEARCH_TOOL.test(tool),
        queries: queriesIn(input),
        traceId,
        seenAs: 'request',
      }));
    const tool = String(named ?? attributes['traceloop.entity.name'] ?? span.name).replace(/^execute_tool /, '');
    const seenAs = /retriev/i.test(kind) ? 'retrieval' : 'tool';
    const queries = TOOL_INPUTS.map((name) => queriesIn(attributes[name])).find(({ length }) => length > 0) ?? [];
    return [{ tool, isSearch: SEARCH_TOOL.test(tool) || seenAs === 'retrieval', queries, traceId, seenAs }];
  });
}
