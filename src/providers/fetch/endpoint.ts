import { InputError } from '../../core/errors.js';
import type { Reply } from '../../core/exchange.js';
import { isObject } from '../../core/json.js';
import { jsonOf, reasonOf, statusFailure } from '../../http/classify.js';
import { endpointOf, isLoopback, originOf, rebase, requireHttpUrl } from '../address.js';
import { textOf, unreadable, valueAt } from '../hits.js';
import { buildRequest } from '../http-request.js';
import type { Fetcher, FetchReading, ProviderSpec } from '../provider.js';
import { namesIn } from '../templates.js';
import { type FetchFields, requestFields } from './fields.js';

const USUAL_TEXTS = ['text', 'content', 'markdown'];

/** A reader often passes on the site's own status, so these are about the page and not about our key. */
export const isAboutThePage = ({ status }: Reply): boolean => [403, 404, 410, 451].includes(status);

function read(reply: Reply, fields: FetchFields): FetchReading {
  const failure = statusFailure(reply);
  if (failure) return isAboutThePage(reply) ? { ok: true, missed: failure.message } : { ok: false, failure };
  const json = jsonOf(reply);
  if (fields.text === undefined && !isObject(json)) return { ok: true, title: '', text: reply.body.toString() };
  const at = (path: string): string => textOf(valueAt(json, path));
  const paths = fields.text === undefined ? USUAL_TEXTS : [fields.text];
  const text = paths.map(at).find(Boolean) ?? '';
  if (!text && valueAt(json, 'error')) return { ok: true, missed: reasonOf(reply) };
  if (paths.every((path) => valueAt(json, path) === undefined))
    return unreadable(`The reply has no text at "${paths[0]}". Set "text" under the provider's "fetch".`);
  return { ok: true, url: at('url') || undefined, title: at(fields.title ?? 'title'), text };
}

/** The user's own endpoint that reads a page. @throws InputError if it could not work. */
export function endpointFetcher(spec: ProviderSpec, fields: FetchFields & { url: string }, live: boolean): Fetcher {
  // The row's key, headers and base_url are meant for the server that it searches, and go to no other.
  const row = originOf(spec.url) === originOf(fields.url) ? spec : undefined;
  const url = rebase(fields.url, row?.base_url);
  const names = namesIn([fields.url, fields.body, fields.headers, fields.params]);
  if (live) requireHttpUrl(url, spec.name);
  if (names.length === 0 || names.some((name) => name !== 'url'))
    throw new InputError(
      `The "fetch" of provider "${spec.name}" needs "{{url}}" in its url or body, and takes no other placeholder.`,
    );
  const shared = Object.entries(requestFields.headers.parse(row?.headers) ?? {}).filter(
    ([name, value]) => !/^content-type$/i.test(name) && namesIn(value).length === 0,
  );
  const template = { ...fields, url, headers: { ...Object.fromEntries(shared), ...fields.headers } };
  return {
    endpoint: endpointOf(url),
    price: null,
    mayCharge: !isLoopback(url),
    send: (text, outlet) => outlet.http.send(buildRequest(template, row?.api_key, { text, results: 1 }), outlet),
    read: (reply) => read(reply, fields),
  };
}
