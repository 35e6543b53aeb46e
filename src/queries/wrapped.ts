import { isObject } from '../core/json.js';
import { valueAt } from './columns.js';
import { literal } from './literal.js';
import { names } from './names.js';

const QUERY_KEYS = names('query q search_query queries search_queries question search_term keywords objective');
const WRAPPERS = names('kwargs inputs input arguments args params input_str');
const QUESTION_KEYS = names('question query user_input input messages contents prompt message content parts text');

/** Arguments that were cut short or hidden are not a query. */
const NO_TEXT = /^\s*(\{\s*["']|\[\s*\{|$)|^[_<[]*redacted[_>\]]*$/i;

/** The queries in a tool's arguments, which may be JSON inside a string. */
export function queriesIn(input: unknown): string[] {
  const value = literal(input);
  if (typeof value === 'string') return NO_TEXT.test(value) ? [] : [value];
  if (Array.isArray(value)) return value.flatMap(queriesIn);
  if (!isObject(value)) return [];
  const found = [...QUERY_KEYS, ...WRAPPERS].map((key) => queriesIn(valueAt(value, key)));
  return found.find(({ length }) => length > 0) ?? [];
}

/** Who speaks, as OpenAI, LangChain and their like write it: in a field, in a class's name, or first in a pair. */
function roleOf(message: unknown): string | undefined {
  const roles = ['role', 'type', 'id.-1', '0'].map((path) => valueAt(message, path));
  const ROLE = /^(user|human|system|developer|assistant|ai|model|tool|function)(message)?$/i;
  return roles.find((role): role is string => typeof role === 'string' && ROLE.test(role));
}

/** What the user asked, in the input of an agent or a model. Of a conversation, it is the user's last text. */
export function questionIn(input: unknown): string | undefined {
  const value = literal(input);
  if (typeof value === 'string') return NO_TEXT.test(value) ? undefined : value;
  if (Array.isArray(value)) {
    const messages = value.filter((item) => /^(user|human)/i.test(roleOf(item) ?? ''));
    if (!value.some(roleOf)) return value.map(questionIn).filter(Boolean).join('\n') || undefined;
    return messages.map((item) => questionIn(Array.isArray(item) ? item[1] : item)).findLast(Boolean);
  }
  // A tool's result comes back in a message of the user's.
  if (!isObject(value) || /^tool/.test(String(value.type))) return undefined;
  return [...QUESTION_KEYS, ...WRAPPERS, 'data'].map((key) => questionIn(valueAt(value, key))).find(Boolean);
}

/** Whether a value is a conversation or an object, and not a text that happens to have brackets. */
export const isWrapped = (value: unknown): boolean =>
  [literal(value)].flat(2).some((it) => isObject(it) || (it !== value && roleOf([it])));
