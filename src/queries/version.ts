import { createHash } from 'node:crypto';
import { isObject } from '../core/json.js';
import type { Query } from '../core/query.js';
import { isField } from './names.js';

/** These were ordinary columns in 0.1.0, and are still hashed as such, so that its sets keep their versions. */
const LATER_FIELDS = ['weight', 'cluster', 'answer_set'];
const isFirstField = (name: string): boolean => isField(name) && !LATER_FIELDS.includes(name);

/** A table cannot tell 3 from "3", nor TRUE from true, so neither does the version. */
function plain(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(plain);
  if (!isObject(value)) {
    const text = String(value).trim();
    return /^(true|false)$/i.test(text) ? text.toLowerCase() : text.replace(/^(-?\d+)\.0+$/, '$1');
  }
  const given = Object.entries(value).filter(([, item]) => item !== null && item !== undefined);
  return { entries: given.map(([name, item]) => JSON.stringify([name, plain(item)])).sort() };
}

function contentOf(query: Query): string {
  const parts: string[] = [];
  for (const name in query) {
    const value = query[name];
    const isStandard = isFirstField(name);
    if (value === undefined || (isStandard && value === false)) continue;
    const folded = name.trim().toLowerCase().replace(/\s+/g, '_');
    // An extra column must not pass for the field of the same name.
    const key = isStandard ? name : isFirstField(folded) ? ` ${folded}` : folded;
    parts.push(JSON.stringify([key, isStandard && !isObject(value) ? value : plain(value)]));
  }
  return parts.sort().join();
}

/** A hash of the content, whatever the format, the order of rows or the order of columns. */
export function versionOf(queries: Query[]): string {
  const hash = createHash('sha256');
  for (const content of queries.map(contentOf).sort()) hash.update(`${content}\n`);
  return hash.digest('hex').slice(0, 16);
}
