import { basename, resolve } from 'node:path';
import * as z from 'zod';
import { readDate } from '../core/dates/read.js';
import { InputError, messageOf } from '../core/errors.js';
import type { Attempt, Reply } from '../core/exchange.js';
import { isObject, type JsonObject, merge } from '../core/json.js';
import { jsonOf, reasonOf, statusFailure } from '../http/classify.js';
import { kindByWording } from '../http/refusals.js';
import { isAboutThePage } from './fetch/endpoint.js';
import { amountOf, readHits, textOf, unreadable } from './hits.js';
import { jsonReply, type Outcome, timedAttempt } from './in-process.js';
import { loadModule } from './load-module.js';
import type { Outlet } from './outlet.js';
import { defineKind, type Fetcher, type FetchReading, type SearchReading } from './provider.js';

function definitionOf(exported: unknown, file: string): JsonObject {
  if (isObject(exported) && typeof exported.search === 'function') return exported;
  throw new InputError({
    file,
    message: 'This module has no search function.',
    fix: 'Write: export default defineProvider({ async search({ query, results }) { … } }).',
  });
}

/** What the function gave or threw, as a reply. Reading that later needs none of the user's code. */
async function outcomeOf(call: () => unknown): Promise<Outcome> {
  try {
    const results = await call();
    return jsonReply(200, Array.isArray(results) ? { hits: results } : results);
  } catch (error) {
    const status = isObject(error) ? Number(error.status ?? error.statusCode) : Number.NaN;
    const message = isObject(error) && typeof error.message === 'string' ? error.message : messageOf(error);
    return jsonReply(Number.isInteger(status) && status >= 400 && status < 600 ? status : 500, { error: message });
  }
}

function read(reply: Reply, query: string, askedAt: number): SearchReading {
  const failure = statusFailure(reply, query);
  if (failure) {
    // A vendor's SDK often throws the words of an error without its status.
    const kind = (reply.status === 500 && kindByWording(reasonOf(reply), query)) || failure.kind;
    return { ok: false, failure: { kind, message: `The module threw: ${reasonOf(reply)}` } };
  }
  const json = jsonOf(reply);
  const { hits, billedUsd, credits } = isObject(json) ? json : {};
  const reading = readHits(hits, 'hits', (item) => {
    if (!isObject(item)) return null;
    const [url, title, text, id] = [textOf(item.url), textOf(item.title), textOf(item.text), textOf(item.id)];
    return url || id ? { url, title, text, date: readDate(item.date, askedAt), ...(id && { id }) } : null;
  });
  return reading.ok ? { ...reading, billedUsd: amountOf(billedUsd), credits: amountOf(credits) } : reading;
}

function readPage(reply: Reply): FetchReading {
  const [failure, message] = [statusFailure(reply), `The module threw: ${reasonOf(reply)}`];
  if (failure)
    return isAboutThePage(reply) ? { ok: true, missed: message } : { ok: false, failure: { ...failure, message } };
  const json = jsonOf(reply);
  const { url, title, text, billedUsd } = isObject(json) ? json : { text: json };
  if (text === undefined) return unreadable('The module\'s fetch gave no "text".');
  return {
    ok: true,
    url: textOf(url) || undefined,
    title: textOf(title),
    text: textOf(text),
    billedUsd: amountOf(billedUsd),
  };
}

/** A user's own JavaScript or TypeScript file. */
export const userModule = defineKind({
  use: 'module',
  modes: [],
  settings: { path: z.string().describe('A JavaScript or TypeScript file whose default export is defineProvider(…).') },
  create({ params = {}, api_key, fetch }, { path }, { folder }) {
    const endpoint = `module:${basename(path)}`;
    let definition: JsonObject | undefined;
    function call(name: 'search' | 'fetch', given: JsonObject, outlet: Outlet): Promise<Attempt> {
      const own = definition?.[name];
      if (typeof own !== 'function') throw new Error('The module is not loaded.');
      return timedAttempt({ method: 'CALL', url: endpoint, body: JSON.stringify(given) }, outlet, (signal) =>
        outcomeOf(() => own.call(definition, { ...structuredClone(given), apiKey: api_key, signal })),
      );
    }
    const fetcher: Fetcher = {
      endpoint,
      price: null,
      mayCharge: true,
      send: (url, outlet) =>
        call('fetch', { url, params: merge(params, fetch === 'direct' ? {} : fetch?.params) }, outlet),
      read: readPage,
    };
    return {
      endpoint,
      price: null,
      mayCharge: true,
      async open({ live }) {
        if (!live) return {};
        const file = resolve(folder, path);
        const { exported, fingerprint } = await loadModule(file);
        definition = definitionOf(exported, file);
        return { fingerprint };
      },
      async close() {
        if (typeof definition?.close === 'function') await definition.close();
      },
      // Until the module is loaded, only the run's record can say whether it reads pages.
      get fetch() {
        return definition && typeof definition.fetch !== 'function' ? undefined : fetcher;
      },
      search: {
        bills: true,
        send: ({ text: query, results }, outlet) => call('search', { query, results, params }, outlet),
        read: (reply, { text }, { startedAt }) => read(reply, text, startedAt),
      },
    };
  },
});
