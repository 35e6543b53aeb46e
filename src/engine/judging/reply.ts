import { isObject, type JsonObject } from '../../core/json.js';

/** Parses JSON as models write it: with raw line breaks in strings, needless escapes or a trailing comma. */
function parseLoosely(json: string): unknown {
  const mendString = (text: string): string =>
    text.replace(/\\(?:["\\/bfnrt]|u[\da-fA-F]{4})|[\\\p{Cc}]/gu, (found) =>
      found.length > 1 ? found : JSON.stringify(found).slice(1, -1),
    );
  const mended = json.replace(/"(?:[^"\\]|\\.)*"|,(?=\s*[}\]])/gs, (found) => (found === ',' ? '' : mendString(found)));
  try {
    return JSON.parse(mended);
  } catch {
    return undefined;
  }
}

/** Where the object that opens at `start` closes; -1 if it never does. */
function endOfObject(text: string, start: number): number {
  let depth = 0;
  let quoted = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (quoted && character === '\\') at++;
    else if (character === '"') quoted = !quoted;
    else if (!quoted && character === '{') depth++;
    else if (!quoted && character === '}' && --depth === 0) return at + 1;
  }
  return -1;
}

/** The outermost JSON objects in a model's reply, whatever prose or code fences surround them. */
export function objectsIn(reply: string): JsonObject[] {
  const objects: JsonObject[] = [];
  const opening = /\{\s*"/g;
  for (let found = opening.exec(reply); found; found = opening.exec(reply)) {
    const end = endOfObject(reply, found.index);
    if (end < 0) break;
    const value = parseLoosely(reply.slice(found.index, end));
    if (isObject(value)) objects.push(value);
    opening.lastIndex = end;
  }
  return objects;
}

export interface Labelled<Label> {
  label: Label;
  reason: string;
  /** The judge's whole object. */
  reply: JsonObject;
}

/** The one label that a reply gives as `grade`. It must be a whole label of the set; a reply that gives two is unreadable. */
export function readLabel<Label extends string>(reply: string, labels: readonly Label[]): Labelled<Label> | null {
  const graded = objectsIn(reply).filter(({ grade }) => grade !== undefined);
  const grades = graded.map(({ grade }) =>
    typeof grade === 'string' || typeof grade === 'number' ? String(grade).trim().toLowerCase() : null,
  );
  const label = labels.find((known) => known.toLowerCase() === grades[0]);
  const last = graded.at(-1);
  if (!last || label === undefined || new Set(grades).size > 1) return null;
  return { label, reason: typeof last.reason === 'string' ? last.reason : '', reply: last };
}
