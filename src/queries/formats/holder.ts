import { InputError } from '../../core/errors.js';
import { isObject, type JsonObject } from '../../core/json.js';
import { listOf } from '../../core/words.js';
import { keyOf, MAIN_KEYS } from '../names.js';
import type { Reading } from './reading.js';

const USUAL_LISTS =
  /^(queries|questions|prompts|cases|samples|items|rows|records|data|examples|tests|documents|claims)$/;
const SURELY_A_ROW = /^(query|question|problem|claim)$/;

const textKeys = (object: JsonObject): string[] =>
  Object.keys(object).flatMap((name) => (typeof object[name] === 'string' ? keyOf(name) : []));

interface List {
  path: string[];
  items: unknown[];
}

function listsIn(object: JsonObject, above: string[] = []): List[] {
  return Object.entries(object).flatMap(([name, value]): List[] => {
    const path = [...above, name];
    if (Array.isArray(value)) return [{ path, items: value }];
    return isObject(value) && above.length < 2 ? listsIn(value, path) : [];
  });
}

/** A data frame saved by column, or rows saved under their ids. */
function keyedRows(object: JsonObject, isMain: (key: string) => boolean): unknown[] | undefined {
  const entries = Object.entries(object);
  const parts = entries.flatMap(([name, value]) => (isObject(value) || Array.isArray(value) ? { name, value } : []));
  if (parts.length === 0 || parts.length < entries.length) return undefined;
  const columns = parts.map(({ name, value }) => ({ name, cells: new Map<string, unknown>(Object.entries(value)) }));
  const main = columns.find(({ name, cells }) => isMain(keyOf(name)) && typeof cells.get('0') === 'string');
  if (main && columns.length > 1 && columns.every(({ cells }) => cells.size === main.cells.size))
    return [...main.cells.keys()].map((at) =>
      Object.fromEntries(columns.map(({ name, cells }) => [name, cells.get(at)])),
    );
  const areRows = parts.length > 1 && parts.every(({ value }) => isObject(value) && textKeys(value).some(isMain));
  return areRows ? parts.map(({ name, value }) => ({ id: name, ...value })) : undefined;
}

/** The list of rows in an object that is a file's whole content. An object with a query field is itself the row. */
export function heldRows(object: JsonObject, { file, wanted }: Reading): List | undefined {
  const isMain = (key: string): boolean => MAIN_KEYS.has(key) || wanted.has(key);
  const own = textKeys(object).filter(isMain);
  if (own.some((key) => SURELY_A_ROW.test(key) || wanted.has(key))) return undefined;
  const isConversation = (value: unknown): boolean => Array.isArray(value) && isObject(value[0]) && 'role' in value[0];
  if (Object.entries(object).some(([name, value]) => isMain(keyOf(name)) && isConversation(value))) return undefined;
  const keyed = keyedRows(object, isMain);
  if (keyed) return { path: [], items: keyed };
  const lists = listsIn(object);
  const isUsual = ({ path }: List): boolean => USUAL_LISTS.test(keyOf(path.at(-1) ?? ''));
  const ofObjects = lists.filter(({ items }) => items.some(isObject));
  const ofRows = ofObjects.filter(({ items }) => items.some((item) => isObject(item) && textKeys(item).some(isMain)));
  if (own.length > 0)
    return ofRows.find((list) => isUsual(list) && /^(quer|quest|cases|samples)/i.test(list.path.join()));
  // Lists of equal length are columns, and taking one would drop the others.
  const alone = (list: List): boolean =>
    lists.every((other) => other === list || other.items.length !== list.items.length);
  const ofTexts = lists.filter((list) => isUsual(list) && (alone(list) || list.items.length === 0));
  const found = [ofRows.filter(isUsual), ofRows, ofTexts, ofObjects].find((some) => some.length > 0) ?? [];
  if (found.length < 2) return found[0];
  const message = `The file holds several lists of rows: ${listOf(found.map(({ path }) => `"${path.join('.')}"`))}.`;
  throw new InputError({ file, message, fix: 'Keep one, or join them.' });
}

/** An item of a list of rows. A bare text is a query. */
export function takeItem(reading: Reading, line: number, item: unknown): void {
  if (isObject(item)) reading.row(line, item);
  else if (typeof item === 'string') reading.row(line, { query: item });
  else if (item !== null) reading.problem(line, 'This row is not an object.', 'Write it as {"query": "…"}.');
}
