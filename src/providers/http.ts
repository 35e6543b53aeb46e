import * as z from 'zod';
import { readDate } from '../core/dates/read.js';
import { InputError } from '../core/errors.js';
import type { Reply } from '../core/exchange.js';
import type { Hit } from '../core/hit.js';
import { isObject } from '../core/json.js';
import { jsonOf, reasonOf, statusFailure, wordsOf } from '../http/classify.js';
import { kindByWording } from '../http/refusals.js';
import { endpointOf, isLoopback, rateGroupOf, rebase, requireHttpUrl } from './address.js';
import { requestFields } from './fetch/fields.js';
import { notJson, readHits, textOf, unreadable, valueAt } from './hits.js';
import { buildRequest } from './http-request.js';
import { defineKind, type ProviderSpec, type SearchReading } from './provider.js';
import { placeholdersIn } from './templates.js';

const settings = {
  url: z.string().describe('The address. {{query}} and {{results}} are filled in.'),
  ...requestFields,
  hits: z
    .strictObject({
      path: z.string().optional(),
      url: z.string().optional(),
      title: z.string().optional(),
      text: z.string().optional(),
      date: z.string().default('date'),
      id: z.string().default('id'),
    })
    .prefault({})
    .describe('Dotted paths: path to the list of results, then url, title, text, date and id within one.'),
};
type Own = z.output<z.ZodObject<typeof settings>>;

function checkTemplates(spec: ProviderSpec, own: Own): void {
  requireHttpUrl(rebase(own.url, spec.base_url), spec.name);
  const names = placeholdersIn(spec.name, own.url, own.body, own.headers, spec.params);
  if (!names.includes('query'))
    throw new InputError(`Provider "${spec.name}" never sends the query. Put "{{query}}" in its url or body.`);
}

const USUAL_TEXTS = ['text', 'snippet', 'content', 'description'];

/** A field that is misspelt, or a text under a name that we do not know, would otherwise score as a provider that finds nothing. */
function unreadField(list: unknown[], fields: Own['hits']): string | undefined {
  const absent = (path: string): boolean => list.every((item) => valueAt(item, path) === undefined);
  const { text, url } = fields;
  const noText = (text === undefined ? USUAL_TEXTS : [text]).every(absent);
  if (!noText && (url === undefined || !absent(url))) return undefined;
  const first = Object.entries(list.find(isObject) ?? {});
  const unused = first.filter(
    ([key]) => ![fields.url ?? 'url', fields.title ?? 'title', fields.id, fields.date].includes(key),
  );
  const [prose] =
    unused.find(([, value]) => typeof value === 'string' && /\S\s+\S+\s+\S/.test(value.slice(0, 200))) ?? [];
  // A lone result may simply lack a field.
  const misspelt = [text, url].find(
    (path) => path !== undefined && absent(path) && (list.length > 1 || (path === text && prose)),
  );
  if (misspelt) return `No result has the field "${misspelt}". The first has: ${first.map(([key]) => key).join(', ')}.`;
  if (text === undefined && prose && noText)
    return `No result has a text field. Set "hits: { text: ${prose} }" and run "searchproof rescore".`;
}

function toHit(item: unknown, fields: Own['hits'], askedAt: number): Hit | null {
  const at = (path: string): string => textOf(valueAt(item, path));
  const [url, title, id] = [at(fields.url ?? 'url') || at('link'), at(fields.title ?? 'title'), at(fields.id)];
  const text = fields.text === undefined ? at(USUAL_TEXTS.find(at) ?? 'text') : at(fields.text);
  if (!url && !title && !text && !id) return null;
  return { url, title, text, date: readDate(valueAt(item, fields.date), askedAt), id: id || undefined };
}

function read(reply: Reply, fields: Own['hits'], query: string, askedAt: number): SearchReading {
  const failure = statusFailure(reply, query);
  if (failure) return { ok: false, failure };
  const json = jsonOf(reply);
  if (json === undefined) return notJson(reply);
  const path = fields.path ?? (Array.isArray(json) ? '' : 'results');
  const found = valueAt(json, path);
  // Some languages write an empty list as null.
  const list = found === null ? [] : found;
  if (valueAt(json, 'error') && !(Array.isArray(list) && list.length > 0)) {
    const kind = kindByWording(wordsOf(reply), query) ?? 'unreadable';
    return { ok: false, failure: { kind, message: `The reply reports an error: ${reasonOf(reply)}` } };
  }
  const fault = Array.isArray(list) && unreadField(list, fields);
  return fault ? unreadable(fault) : readHits(list, path, (item) => toHit(item, fields, askedAt));
}

/** Any JSON search API, described in the settings. */
export const http = defineKind({
  use: 'http',
  modes: [],
  settings,
  readingKeys: ['hits'],
  create(spec, own) {
    const url = rebase(own.url, spec.base_url);
    return {
      endpoint: endpointOf(url),
      price: null,
      mayCharge: !isLoopback(url),
      rateGroup: rateGroupOf(url, spec.api_key, own.headers),
      async open({ live }) {
        if (live) checkTemplates(spec, own);
        return {};
      },
      search: {
        send: (search, outlet) =>
          outlet.http.send(buildRequest({ ...own, url, params: spec.params }, spec.api_key, search), outlet),
        read: (reply, { text }, { startedAt }) => read(reply, own.hits, text, startedAt),
      },
    };
  },
});
