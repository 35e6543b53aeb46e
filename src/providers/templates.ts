import { InputError } from '../core/errors.js';
import { mapStrings } from '../core/json.js';
import { suggest } from '../core/suggest.js';

const PLACEHOLDER = /\{\{\s*(\w+)\s*\}\}/g;
const NAMES = ['query', 'results'];

/** `text` is the query, or the address of a page. */
export interface Filling {
  text: string;
  results: number;
}

export const namesIn = (templates: unknown): string[] =>
  [...JSON.stringify(templates).matchAll(PLACEHOLDER)].map(([, name]) => name ?? '');

/** The names inside every {{…}} of a provider's settings. @throws InputError for one that nothing fills. */
export function placeholdersIn(provider: string, ...templates: unknown[]): string[] {
  const names = namesIn(templates);
  const unknown = names.find((name) => !NAMES.includes(name));
  if (unknown) throw new InputError(`Provider "${provider}" uses {{${unknown}}}. ${suggest(unknown, NAMES)}`);
  return names;
}

export function fill(template: string, { text, results }: Filling, quote: (text: string) => string = String): string {
  return template.replace(PLACEHOLDER, (_, name) => (name === 'results' ? String(results) : quote(text)));
}

/** Fills every string of a JSON value. "{{results}}" by itself becomes a number. */
export function fillJson(template: unknown, search: Filling): unknown {
  return mapStrings(template, (text) => (/^\{\{\s*results\s*\}\}$/.test(text) ? search.results : fill(text, search)));
}
