import type { JsonObject } from '../core/json.js';
import type { Wire } from './model.js';
import { objectsOf, over } from './sparse.js';

const textsOf = (list: unknown): string[] =>
  Array.isArray(list) ? list.filter((item) => typeof item === 'string' && item !== '') : [];

/** What a model searched for with its maker's own tool. */
function searchesIn(wire: Wire, body: JsonObject): string[] {
  if (wire === 'anthropic')
    return objectsOf(body.content, 'server_tool_use').map(({ input }) => String(over({ query: '' }, input).query));
  if (wire === 'google')
    return objectsOf(body.candidates).flatMap(({ groundingMetadata }) =>
      textsOf(over({}, groundingMetadata).webSearchQueries),
    );
  return objectsOf(body.output, 'web_search_call').flatMap(({ action }) => {
    const { type, query, queries } = over({ type: 'search', query: '' }, action);
    if (type !== 'search') return [];
    return textsOf(queries).length > 0 ? textsOf(queries) : [String(query)];
  });
}

/** How many of those searches are billed: the maker's own count where the reply has one. */
export function billedSearches(wire: Wire, body: JsonObject): number {
  const counted =
    wire === 'anthropic'
      ? over({}, over({}, body.usage).server_tool_use).web_search_requests
      : over({}, over({}, body.tool_usage).web_search).num_requests;
  return typeof counted === 'number' && counted >= 0 ? counted : searchesIn(wire, body).length;
}
