import { isObject, type JsonObject } from '../core/json.js';
import { valueAt } from './columns.js';
import { literal } from './literal.js';

/** One step of a trace, from any tracer, in OpenTelemetry's terms. */
export interface Span {
  name: string;
  traceId: string;
  isRoot: boolean;
  attributes: JsonObject;
  /** What --where and --map see. */
  fields: JsonObject;
}

const LEVELS = [
  'resourceSpans',
  'resource_spans',
  'batches',
  'scopeSpans',
  'scope_spans',
  'instrumentationLibrarySpans',
  'spans',
];
const LANGSMITH_KIND = /^(chain|llm|tool|retriever|embedding|prompt|parser)$/;
const LANGFUSE_KIND = /^(SPAN|EVENT|GENERATION|AGENT|TOOL|CHAIN|RETRIEVER|EVALUATOR|EMBEDDING|GUARDRAIL)$/;

export const objectsIn = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isObject) : []);

/** OTLP wraps each value in an object that names its type. */
function unwrap(value: unknown): unknown {
  if (!isObject(value)) return undefined;
  const [list, pairs] = [value.arrayValue ?? value.array_value, value.kvlistValue ?? value.kvlist_value];
  if (isObject(list)) return objectsIn(list.values).map(unwrap);
  return isObject(pairs) ? attributesOf(pairs.values) : Object.values(value)[0];
}

const attributesOf = (pairs: unknown): JsonObject =>
  isObject(pairs) ? pairs : Object.fromEntries(objectsIn(pairs).map(({ key, value }) => [key, unwrap(value)]));

function spanOf(fields: JsonObject, attributes: JsonObject): Span {
  const first = (...paths: string[]): unknown => paths.map((path) => valueAt(fields, path)).find(Boolean);
  return {
    name: String(fields.name),
    traceId: String(first('trace_id', 'context.trace_id', 'id') ?? ''),
    isRoot: !first('parent_span_id', 'parent_id', 'parent_run_id', 'parent_observation_id'),
    attributes,
    fields: { ...attributes, ...fields, attributes },
  };
}

export const isOtlp = (fields: JsonObject): boolean => LEVELS.slice(0, -1).some((it) => Array.isArray(fields[it]));

function otlpSpans(object: JsonObject, above: JsonObject = {}): Span[] {
  const level = LEVELS.find((name) => Array.isArray(object[name]));
  if (!level) return [spanOf(object, { ...above, ...attributesOf(object.attributes) })];
  const shared = { ...above, ...attributesOf(valueAt(object, 'resource.attributes')) };
  return objectsIn(object[level]).flatMap((inner) => otlpSpans(inner, shared));
}

/** The spans in a row of an export of OpenTelemetry, LangSmith or Langfuse. Any other row has none. */
export function spansIn(fields: JsonObject): Span[] {
  if (isOtlp(fields)) return otlpSpans(fields);
  const { run_type, type, name, input, inputs, child_runs, observations } = fields;
  const inner = objectsIn(child_runs ?? observations).flatMap(spansIn);
  const isObservation = LANGFUSE_KIND.test(String(type)) && valueAt(fields, 'trace_id') !== undefined;
  if (LANGSMITH_KIND.test(String(run_type)) || isObservation || inner.length > 0) {
    const attributes = { 'openinference.span.kind': run_type ?? type, 'input.value': inputs ?? input };
    return [spanOf(fields, attributes), ...inner];
  }
  // OpenTelemetry's console exporters write one span at a time.
  const attributes = name !== undefined && !('query' in fields) ? literal(fields.attributes) : undefined;
  const span = isObject(attributes) ? spanOf(fields, attributes) : undefined;
  return span && span.traceId !== String(fields.id ?? '') ? [span] : [];
}
