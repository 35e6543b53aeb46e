import type { JsonObject } from '../core/json.js';
import { literal } from './literal.js';
import { objectsIn, type Span } from './spans.js';
import { queriesIn, questionIn } from './wrapped.js';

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
const QUESTIONS = ['gen_ai.input.messages', 'input.value', 'traceloop.entity.input', 'ai.prompt', 'gen_ai.prompt'];
const FLATTENED_ROLE = /^((?:llm\.input_messages|gen_ai\.prompt)\.\d+(?:\.message)?)\.role$/;

const firstOf = (attributes: JsonObject, names: string[]): unknown =>
  names.map((name) => attributes[name]).find((it) => it !== undefined);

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

/** The tool calls and retrievals that a span shows. `chosen` are names that the user says are tools. */
export function toolCalls({ name, traceId, attributes }: Span, chosen: string[] = []): ToolCall[] {
  const [kind, named] = [String(firstOf(attributes, SPAN_KINDS)), firstOf(attributes, TOOL_NAMES)];
  // Langfuse long had no kind for a tool, so there only the name tells.
  const isByName = chosen.includes(name) || (kind === 'SPAN' && SEARCH_TOOL.test(name.replace(/research/gi, '')));
  if (!named && !isByName && !/tool|retriev/i.test(kind) && !name.startsWith('execute_tool '))
    return requestsIn(attributes).map(({ tool, input }) => ({
      tool,
      isSearch: SEARCH_TOOL.test(tool),
      queries: queriesIn(input),
      traceId,
      seenAs: 'request',
    }));
  const tool = String(named ?? attributes['traceloop.entity.name'] ?? name).replace(/^execute_tool /, '');
  const seenAs = /retriev/i.test(kind) ? 'retrieval' : 'tool';
  const queries = TOOL_INPUTS.map((input) => queriesIn(attributes[input])).find(({ length }) => length > 0) ?? [];
  return [{ tool, isSearch: SEARCH_TOOL.test(tool) || seenAs === 'retrieval', queries, traceId, seenAs }];
}

/** What the user asked, if the span is no tool's and shows it. */
export function questionOf(span: Span): string | undefined {
  if (toolCalls(span).some(({ seenAs }) => seenAs !== 'request')) return undefined;
  const { attributes } = span;
  const flattened = Object.entries(attributes).flatMap(([key, role]) => {
    const [, message] = key.match(FLATTENED_ROLE) ?? [];
    return message ? { role, content: attributes[`${message}.content`] } : [];
  });
  return [flattened, ...QUESTIONS.map((name) => attributes[name])].map(questionIn).find(Boolean);
}
