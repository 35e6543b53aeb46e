import { readDate } from '../core/dates/read.js';
import type { Hit } from '../core/hit.js';
import { textOf } from './hits.js';
import { joinFragments, type Markup } from './text.js';

/** One result's fields as the vendor sent them. Fragments of text may be nested lists; the first readable date counts. */
export interface RawHit {
  url: unknown;
  title: unknown;
  text: unknown;
  dates?: unknown[];
  /** Only for a result that need have no address. */
  id?: unknown;
}

/** A result as clean text. With neither an address nor an id, it is malformed. */
export function cleanHit(raw: RawHit, markup: Markup, askedAt: number): Hit | null {
  const [url, id] = [typeof raw.url === 'string' ? raw.url.trim() : '', textOf(raw.id)];
  if (!url && !id) return null;
  const date = raw.dates?.map((value) => readDate(value, askedAt)).find(Boolean) ?? null;
  const [title, text] = [joinFragments(raw.title, markup), joinFragments(raw.text, markup)];
  return { url, title, text, date, ...(id && { id }) };
}
