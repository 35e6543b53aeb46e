import { mapStrings } from '../core/json.js';
import type { Search } from './provider.js';

const PLACEHOLDER = /\{\{\s*(\w+)\s*\}\}/g;

/** The names inside every {{…}} of these settings. */
export function placeholdersIn(...templates: unknown[]): string[] {
  return [...JSON.stringify(templates).matchAll(PLACEHOLDER)].map(([, name]) => name ?? '');
}

export function fill(template: string, { text, results }: Search, quote: (text: string) => string = String): string {
  return template.replace(PLACEHOLDER, (_, name) => (name === 'query' ? quote(text) : String(results)));
}

/** Fills every string of a JSON value. "{{results}}" by itself becomes a number. */
export function fillJson(template: unknown, search: Search): unknown {
  return mapStrings(template, (text) => (/^\{\{\s*results\s*\}\}$/.test(text) ? search.results : fill(text, search)));
}
