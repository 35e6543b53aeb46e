import type { FailureKind, Reply } from '../../core/exchange.js';
import { isObject, parseJson } from '../../core/json.js';
import { shorten } from '../../core/words.js';
import { jsonOf, statusFailure } from '../../http/classify.js';
import { kindByWording } from '../../http/refusals.js';
import { cleanHit, type RawHit } from '../clean.js';
import { readHits, textOf, unreadable, valueAt } from '../hits.js';
import type { SearchReading } from '../provider.js';
import { withWait } from '../refusals.js';
import { hitsInText } from './listing.js';

type Paths = Partial<Record<'path' | 'url' | 'title' | 'text' | 'date' | 'id', string>>;

const LISTS = ['', 'results', 'hits', 'items', 'documents', 'organic', 'organic_results', 'sources', 'result', 'data']
  .flatMap((path) => [path, `${path}.web`, `${path}.results`])
  .concat('web.results', 'grounding.generic', 'data.news');
const USUAL = {
  url: ['url', 'link', 'uri', 'href'],
  title: ['title', 'name'],
  text: [
    'description',
    'snippet',
    'snippets',
    'extra_snippets',
    'excerpts',
    'highlights',
    'summary',
    'content',
    'text',
  ],
  date: ['date', 'published', 'publish_date', 'published_date', 'publishedDate', 'publishedAt', 'page_age'],
};
const NOTHING = /^(no (\w+ ){0,2}(results?|matches|hits)\b|nothing (was )?found|found 0 |detailed results:\s*$)/i;

function rawHit(item: unknown, paths: Paths): RawHit {
  const values = (field: keyof typeof USUAL): unknown[] =>
    (paths[field] === undefined ? USUAL[field] : [paths[field]]).flatMap((path) => [valueAt(item, path) ?? []].flat());
  const [[url], [title]] = [values('url'), values('title')];
  const id = paths.id !== undefined || !url ? valueAt(item, paths.id ?? 'id') : undefined;
  return { url, title, text: values('text'), dates: values('date'), id };
}

/** A tool passes on its vendor's error as text, often with the HTTP status in it. */
function toolFailure(text: string, query: string): SearchReading {
  const status = Number(text.match(/(?:status(?: ?code)?|error|http)\W{1,4}([45]\d\d)\b/i)?.[1]);
  const byStatus = status ? statusFailure({ status, headers: {}, body: Buffer.alloc(0) })?.kind : undefined;
  const refusal: FailureKind = /-3260[12]|invalid (arguments|param)|validation/i.test(text) ? 'refused' : 'unavailable';
  const kind = status === 432 || status === 433 ? 'no_credit' : (kindByWording(text, query) ?? byStatus ?? refusal);
  return { ok: false, failure: { kind, message: `The tool failed: ${shorten(text, 300) || 'no reason given'}` } };
}

/** Reads a stored `tools/call` result: structured content first, then JSON in its text, then the text itself. */
export function readToolReply(reply: Reply, paths: Paths, query: string, askedAt: number): SearchReading {
  const failure = statusFailure(reply, query);
  if (failure) return { ok: false, failure: withWait(failure, reply, askedAt) };
  const result = jsonOf(reply);
  const { content, structuredContent, isError } = isObject(result) ? result : {};
  const blocks = Array.isArray(content) ? content : [];
  const texts = blocks.flatMap((block) => textOf(valueAt(block, 'text')) || []);
  const text = texts.join('\n\n').trim();
  const foundNothing: SearchReading = { ok: true, hits: [] };
  if (isError) return NOTHING.test(text) ? foundNothing : toolFailure(text, query);

  const inTexts = texts.map((text) => parseJson(text));
  const values = [structuredContent, ...inTexts].filter((value) => value !== undefined);
  const toHit = (item: unknown) => cleanHit(rawHit(item, paths), 'markdown', askedAt);
  const lists = values.flatMap((value) =>
    (paths.path === undefined ? LISTS : [paths.path]).flatMap((path) => {
      const list = valueAt(value, path);
      return Array.isArray(list) ? [{ path, list }] : [];
    }),
  );
  const filled = lists.find(({ list }) => list.length > 0);
  const error = values.find((value) => isObject(value) && (value.error || value.success === false));
  if (filled) {
    // A misspelt field would otherwise score as a provider that finds nothing.
    if (paths.text !== undefined && filled.list.every((item) => valueAt(item, paths.text ?? '') === undefined))
      return unreadable(`No result has the field "${paths.text}".`);
    return readHits(filled.list, filled.path || 'content', toHit);
  }
  if (error) return toolFailure(JSON.stringify(error), query);
  if (lists.length > 0) return foundNothing;

  // One result to a block, as JSON or as a link to a resource.
  const single = [...inTexts, ...blocks].flatMap((item) => toHit(item) ?? []).filter(({ url }) => url || paths.id);
  const hits = single.length > 0 ? single : hitsInText(text).flatMap((raw) => cleanHit(raw, 'markdown', askedAt) ?? []);
  if (hits.length > 0 && paths.path === undefined) return { ok: true, hits };
  // Some servers do not mark their errors.
  if (text.length < 500 && !NOTHING.test(text) && kindByWording(text, query)) return toolFailure(text, query);
  if (NOTHING.test(text) || (Array.isArray(content) && blocks.length + values.length === 0)) return foundNothing;
  return unreadable(
    paths.path === undefined
      ? `No results could be read in the tool's "content" (for JSON, set hits.path): ${shorten(text || JSON.stringify(result), 120)}`
      : `The tool's result has no list at "${paths.path}".`,
  );
}
