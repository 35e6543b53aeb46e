import { isDayFirst } from '../core/dates/read.js';
import { InputError, type Problem } from '../core/errors.js';
import { digest, isObject, type JsonObject } from '../core/json.js';
import type { Query } from '../core/query.js';
import { shorten } from '../core/words.js';
import { itemsIn } from './answer-sets.js';
import { applyAssertions, assertionColumns } from './assertions.js';
import { BadCell, readUrls } from './cells.js';
import { type Column, columnNames, isPresent, type Mapping, mapColumns, mappedValue } from './columns.js';
import { countReader } from './counts.js';
import { READERS } from './fields.js';
import { choiceReader, dropPlaceholders } from './gold.js';
import { literal } from './literal.js';
import { FIELD_NAMES, FIELDS, isField, keyOf, type QueryField } from './names.js';
import { nearMisses } from './near-misses.js';
import type { FileRecord, RecordFile } from './records.js';
import { isWrapped, questionIn } from './wrapped.js';

const NUMBERED_ANSWER = /^(gold|expected|correct)?answer\d+$/;
const OTHER_ANSWERS = /^((answer)?aliases|(alt|alternate|alternative)answer(s|\d*))$/;

export const derivedId = (query: string): string => `q-${digest(query, 16)}`;

/** A lesser name is believed only if the values bear it out: `source` may say "support ticket". */
function fits(field: QueryField, value: unknown, column: string): boolean {
  if (keyOf(column) === keyOf(field)) return true;
  if (field === 'reference_urls') return readUrls(value).length > 0;
  if (field === 'answer_must_contain' || (field === 'query' && isWrapped(value) && questionIn(value))) return true;
  const spelled = column === 'gold' ? literal(value) : value;
  if (field === 'answers') return !isObject(spelled) || ['text', 'value', 'answer'].some((key) => key in spelled);
  return !isObject(value) && !(Array.isArray(value) && (field === 'query' || value.some(isObject)));
}

export interface RowReader {
  /** The record as a query. Undefined if it is bad, and `problems` then says why. */
  read(record: FileRecord, problems: Problem[]): Query | undefined;
  mapping: Mapping<QueryField>;
  /** The columns that fill no field, and are kept as they are. */
  others: string[];
  /** Choices made so far that the user should know about. */
  notes: Set<string>;
}

/**
 * Works out which column is which from the given records. `ignores` vetoes a match by name.
 * @throws InputError if no column holds the queries.
 */
export function rowReader(
  file: string,
  { records, columns: header }: Pick<RecordFile, 'records' | 'columns'>,
  map: Record<string, string> = {},
  ignores: (field: QueryField, column: string) => boolean = () => false,
): RowReader {
  const mapping = mapColumns(records, FIELD_NAMES, { file, map, header, fits });
  for (const [field, [column]] of mapping)
    if (column && !(field in map) && ignores(field, column.name)) mapping.delete(field);
  const pattern = mapping.get('pattern');
  if (pattern && !mapping.has('type')) mapping.set('type', pattern);
  const names = columnNames(records, header);
  if (!mapping.has('query')) {
    const message = `No column holds the queries. The columns are: ${shorten(names.join(', '), 300)}.`;
    throw new InputError({
      file,
      message,
      fix: 'Name one with --map query=COLUMN, or head it "query". If the first row is no header, give positions, as in --map query=1 --map answers=2.',
    });
  }
  const used = (): Set<string> => new Set([...mapping.values()].flat().map(({ name }) => name));
  const chosen = used();
  const first = mapping.get('answers')?.[0]?.name;
  // answer_2 goes on from answer. Beside gold_answer, it is a system's output.
  const isMore = (key: string): boolean =>
    OTHER_ANSWERS.test(key) || (NUMBERED_ANSWER.test(key) && (!first || key.replace(/\d+$/, '') === keyOf(first)));
  const more = names
    .filter((name) => !('answers' in map) && isMore(keyOf(name)) && !chosen.has(name))
    .map((name): Column => ({ name, read: (fields) => fields[name] }));
  if (more.length > 0) mapping.set('answers', [...(mapping.get('answers') ?? []), ...more]);
  const answerColumns = (mapping.get('answers') ?? []).map(({ name }) => name);
  const rows = records.map(({ fields }) => fields);
  const asserting = assertionColumns(names, answerColumns, rows);
  const choiceOf = choiceReader(names, rows, (fields) => mappedValue(mapping, 'answers', fields));
  const mapped = new Set([...used(), ...asserting]);
  const others = names.filter((name) => !mapped.has(name));

  const notes = new Set(nearMisses(others, mapping));
  if (choiceOf) notes.add('Answers that are positions among the choices were read as those choices.');
  const valuesOf = (field: QueryField): unknown[] =>
    mapping.has(field) ? records.map(({ fields }) => mappedValue(mapping, field, fields)) : [];
  const dayFirst = isDayFirst(valuesOf('expires'));
  const numberOf = countReader(valuesOf('weight'), '.');
  if (dayFirst !== undefined)
    notes.add(`Dates were read ${dayFirst ? 'day' : 'month'} first, as some of them can only be.`);
  const plan = FIELDS.flatMap((field) => (mapping.get(field) ?? []).map((column) => ({ field, column }))).filter(
    ({ column }) => !asserting.includes(column.name),
  );

  function read({ line, fields }: FileRecord, problems: Problem[]): Query | undefined {
    const row: Query = { id: '', query: '' };
    const values: JsonObject = row;
    const faulty: QueryField[] = [];
    const attempt = (field: QueryField, column: string | undefined, step: () => void): void => {
      try {
        step();
      } catch (error) {
        if (!(error instanceof BadCell)) throw error;
        problems.push({ file, line, message: `"${column}" ${error.message}`, fix: error.fix });
        faulty.push(field);
      }
    };
    for (const { field, column } of plan) {
      const raw = column.read(fields);
      if (!isPresent(raw)) continue;
      attempt(field, column.name, () => {
        const value = READERS[field](raw, { column: column.name, dayFirst, numberOf, notes });
        const earlier = values[field];
        if (Array.isArray(earlier) && Array.isArray(value)) values[field] = [...new Set([...earlier, ...value])];
        else if (value !== undefined && !earlier) values[field] = value;
      });
    }
    if (choiceOf && row.answers)
      attempt('answers', answerColumns[0], () => {
        row.answers = row.answers?.map((answer) => choiceOf(answer, fields));
      });
    const asserted = asserting.map((name) => fields[name]).filter(isPresent);
    if (asserted.length > 0) attempt('answers', asserting[0], () => applyAssertions(row, asserted, notes));
    if (row.query === '' && !faulty.includes('query')) {
      const message = `This row has no query: "${mapping.get('query')?.[0]?.name}" is blank or missing.`;
      problems.push({ file, line, message, fix: 'Write one, or remove the row.' });
    }
    if (row.query === '' || faulty.length > 0) return undefined;
    row.id ||= derivedId(row.query);
    if (row.type && keyOf(row.type) === 'unanswerable') row.unanswerable = true;
    dropPlaceholders(row, notes);
    if (typeof fields.gold_company_homepage === 'string' && fields.gold_company_homepage)
      row.correct_looks_like ??= `Finds the company whose homepage is ${fields.gold_company_homepage}.`;
    if (row.answers && !row.answer_set && /^set answer$/i.test(String(fields.answer_type))) {
      row.answer_set = row.answers.flatMap(itemsIn);
      notes.add(
        'Each "Set Answer" was split into an "answer_set". "queries convert" shows the items, to check or edit.',
      );
    }
    for (const name in fields) {
      const value = fields[name];
      if (mapped.has(name) || !isPresent(value) || name === '__proto__') continue;
      // --map may have given a field's own name to another column.
      row[isField(name) ? `original_${name}` : name] = literal(value);
    }
    return row;
  }
  return { read, mapping, others, notes };
}
