import type { SentRequest } from '../core/exchange.js';
import { isObject, merge } from '../core/json.js';
import { encode, withParams } from './address.js';
import type { FetchFields } from './fetch/fields.js';
import { type Filling, fill, fillJson } from './templates.js';

/** The request that the settings describe, with its placeholders filled in. */
export function buildRequest(
  own: FetchFields & { url: string },
  key: string | undefined,
  search: Filling,
): SentRequest {
  const method = own.method?.toUpperCase() ?? (own.body === undefined ? 'GET' : 'POST');
  const headers: Record<string, string> = { accept: 'application/json' };
  if (own.body !== undefined) headers['content-type'] = 'application/json';
  for (const [name, value] of Object.entries(own.headers ?? {}))
    headers[name.toLowerCase()] = fill(value, search, encode);
  if (key && !Object.values(headers).some((value) => value.includes(key))) {
    headers.authorization ??= `Bearer ${key}`;
  }
  const isForm = headers['content-type']?.includes('x-www-form-urlencoded');
  const url = fill(own.url, search, encode);
  if (isObject(own.body)) {
    const fields = fillJson(merge(own.body, own.params), search);
    return {
      method,
      url,
      headers,
      body: isForm && isObject(fields) ? withParams('', fields).slice(1) : JSON.stringify(fields),
    };
  }
  const params = fillJson(own.params, search);
  const request = { method, url: isObject(params) ? withParams(url, params) : url, headers };
  if (own.body === undefined) return request;
  if (typeof own.body !== 'string') return { ...request, body: JSON.stringify(fillJson(own.body, search)) };
  return { ...request, body: fill(own.body, search, isForm ? encode : (text) => JSON.stringify(text).slice(1, -1)) };
}
