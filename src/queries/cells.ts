import { isObject } from '../core/json.js';
import { shorten } from '../core/words.js';
import { literal } from './literal.js';

/** A value that cannot be used. The message goes on from the name of its column. */
export class BadCell extends Error {
  constructor(
    message: string,
    readonly fix: string,
  ) {
    super(message);
  }
}

const YES = /^(true|yes|y|t|1|1\.0|x|on|✓|✔|wahr|vrai|verdadero|ja|oui|s[ií])\.?$/;
const NO = /^(false|no|n|f|0|0\.0|off|falsch|faux|falso|nein|non)\.?$/;

export const quoted = (value: unknown): string => shorten(JSON.stringify(value), 60);

/** Whether a value is one of the usual ways to write "nothing here". */
export const isBlank = (value: unknown): boolean =>
  value === undefined ||
  value === null ||
  (typeof value === 'string' && /^(null|none|nan|#?n\/a|[-–—])?$/i.test(value.trim()));

/** True or false for yes, TRUE, 1 and the like. Undefined for anything else. */
export function readFlag(value: unknown): boolean | undefined {
  if (typeof value === 'boolean') return value;
  const word = String(value).normalize('NFKC').trim().toLowerCase();
  return YES.test(word) ? true : NO.test(word) ? false : undefined;
}

/** Evens out what differs between programs and cannot be seen: line ends, no-break spaces, padding, split accents. */
const tidy = (text: string): string =>
  text.replace(/\r\n?/g, '\n').replaceAll('\u00a0', ' ').replaceAll('\0', '').normalize('NFC');

/** A single value as trimmed text. @throws BadCell for a list or an object. */
export function readCell(value: unknown): string {
  if (typeof value === 'string') return (/[^ -~]/.test(value) ? tidy(value) : value).trim();
  if (typeof value !== 'object' || value === null) return String(value ?? '');
  throw new BadCell(
    `holds ${quoted(value)}, which is not text.`,
    'Write one text, or choose another column with --map.',
  );
}

/** SQuAD keeps its answers under `text`, and TriviaQA under `value` and `aliases`. */
function itemsOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value.flatMap(itemsOf);
  if (!isObject(value)) return [value];
  const inner = [value.text, value.value, value.answer, value.aliases].filter((item) => item !== undefined);
  return inner.length > 0 ? itemsOf(inner) : [value];
}

/** Not the semicolon that ends an HTML entity, as in "AT&amp;T". */
const SEMICOLON = /(?<!&(?:amp|quot|apos|nbsp|[lg]t|#x?[\da-f]{1,6}));/i;

const partedAt = (mark: string, text: string): string[] => text.split(mark === ';' ? SEMICOLON : mark);

/** What parts the items in a cell. A comma never does: "1,000" and "Paris, Texas" are single answers. */
export function separatorIn(text: string): string | undefined {
  return ['|', '\n', ';'].find((mark) => partedAt(mark, text).length > 1);
}

/**
 * The texts in a list, or in a cell that spells one in JSON or Python. With `split`, for a column that is meant to
 * hold several, a cell is also parted at bars, line ends or semicolons.
 * @throws BadCell
 */
export function readList(value: unknown, { split = true } = {}): string[] {
  let items: unknown = value;
  if (typeof value === 'string') {
    const text = readCell(value);
    const spelled = text.startsWith('[') || (split && text.startsWith('{')) ? literal(text) : text;
    const separator = split ? separatorIn(text) : undefined;
    if (spelled === text && split && /^\[\s*["']/.test(text))
      throw new BadCell(`starts a list that cannot be read: ${quoted(text)}.`, 'Write it as ["one", "two"].');
    if (spelled === text && split && /^\[[^[\]]*\]$/.test(text)) items = partedAt(separator ?? ', ', text.slice(1, -1));
    else if (spelled === text) items = separator ? partedAt(separator, text) : text;
    else if (/["'“]|^\[\s*\]$/.test(text)) items = spelled;
    // Bare numbers are taken as written. Where one value is expected, [1, 2] is that value.
    else items = split ? text.slice(1, -1).split(',') : text;
  }
  return [...new Set(itemsOf(items).map(readCell))].filter(Boolean);
}

/** The web addresses in a value, each once. */
export function readUrls(value: unknown): string[] {
  const texts = [literal(value)].flat().map((item) => (isObject(item) ? item.url : item));
  const urls = texts.flatMap((text) =>
    typeof text === 'string'
      ? text.split(/(?<![\s,;|])[\s,;|]+(?=https?:\/\/)|\s+/).filter((part) => /^https?:\/\/./i.test(part))
      : [],
  );
  return [...new Set(urls)];
}
