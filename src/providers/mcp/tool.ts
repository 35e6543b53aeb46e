import { InputError } from '../../core/errors.js';
import { isObject, type JsonObject, merge } from '../../core/json.js';
import { suggest } from '../../core/suggest.js';
import { listOf } from '../../core/words.js';
import { amountOf, valueAt } from '../hits.js';
import type { ProviderSpec, Search } from '../provider.js';
import { fillJson, placeholdersIn } from '../templates.js';

export interface ListedTool {
  name: string;
  inputSchema: { properties?: Record<string, unknown>; required?: string[] };
}

export interface SearchTool {
  name: string;
  argumentsFor(search: Search): JsonObject;
}

const QUERY = /^(q|(search_?)?(query|queries|terms?)|objective|question|keywords?)$/i;
const COUNT = /^((max_?)?(num_?)?_?results|count|limit|num|n|k|top_?[kn])$/i;

function choose(tools: ListedTool[], wanted: string | undefined, provider: string): ListedTool {
  const names = tools.map(({ name }) => name);
  const narrowings = [/^/, /(?<!re)search/i, /web.?search|search.?web/i];
  const [chosen] =
    wanted === undefined
      ? (narrowings.map((it) => tools.filter(({ name }) => it.test(name))).find(({ length }) => length === 1) ?? [])
      : tools.filter(({ name }) => name === wanted);
  if (chosen) return chosen;
  if (tools.length === 0) throw new InputError(`The server of provider "${provider}" has no tools.`);
  throw new InputError(
    wanted === undefined
      ? `It is not clear which tool of provider "${provider}" searches. Set "tool" to one of: ${names.join(', ')}.`
      : `The server of provider "${provider}" has no tool "${wanted}". ${suggest(wanted, names)}`,
  );
}

function countWithin(schema: unknown, results: number): number | string {
  const [least, most] = [amountOf(valueAt(schema, 'minimum')), amountOf(valueAt(schema, 'maximum'))];
  const count = Math.max(least ?? 1, Math.min(results, most ?? results));
  return valueAt(schema, 'type') === 'string' ? String(count) : count;
}

/** Finds the search tool, and from its schema the arguments that take the query and the count. `params` has the last word. */
export function searchTool(tools: ListedTool[], wanted: string | undefined, spec: ProviderSpec): SearchTool {
  const { name, inputSchema } = choose(tools, wanted, spec.name);
  const { properties = {}, required = [] } = inputSchema;
  const { params = {} } = spec;
  const placed = placeholdersIn(spec.name, params);

  const free = Object.keys(properties).filter((key) => !(key in params));
  const likely = free.filter((key) => QUERY.test(key));
  const forQuery = likely.filter((key, at) => required.includes(key) || (at === 0 && !placed.includes('query')));
  const forCount = placed.includes('results') ? [] : free.filter((key) => COUNT.test(key)).slice(0, 1);
  const unfilled = required.filter((key) => !(key in params) && ![...forQuery, ...forCount].includes(key));
  if (unfilled.length > 0 || (forQuery.length === 0 && !placed.includes('query'))) {
    throw new InputError({
      message: `Provider "${spec.name}" has no value for ${unfilled.length > 0 ? listOf(unfilled.map((key) => `"${key}"`)) : 'the query'} of the tool "${name}".`,
      fix: `Give it under params, as in { ${unfilled[0] ?? free[0] ?? 'query'}: "{{query}}" }.`,
    });
  }
  return {
    name,
    argumentsFor(search) {
      const { text, results } = search;
      const found = [
        ...forQuery.map((key) => [key, valueAt(properties[key], 'type') === 'array' ? [text] : text]),
        ...forCount.map((key) => [key, countWithin(properties[key], results)]),
      ];
      const own = fillJson(params, search);
      return merge(Object.fromEntries(found), isObject(own) ? own : {});
    },
  };
}
