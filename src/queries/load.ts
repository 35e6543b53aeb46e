import { basename } from 'node:path';
import { byText, groupBy, memo } from '../core/collections.js';
import { InputError, type Problem } from '../core/errors.js';
import type { Query, QuerySet } from '../core/query.js';
import type { Warning } from '../core/run.js';
import { count, shorten } from '../core/words.js';
import { type RecordFile, readRecords } from './records.js';
import { derivedId, type RowReader, rowReader } from './rows.js';
import { spansIn } from './spans.js';
import { versionOf } from './version.js';

const PROBLEMS_LISTED = 1000;

export interface LoadedSet {
  set: QuerySet;
  /** What the user should know about how the file was read. */
  warnings: Warning[];
}

/** Which column became which field. Nothing is said of a JSON file that has only the standard names. */
export function describeMapping(file: string, format: string, { mapping, others }: RowReader): Warning[] {
  const pairs = [...mapping].map(([field, columns]) => ({ field, from: columns.map(({ name }) => name).join(', ') }));
  const renamed = pairs.some(({ field, from }) => field !== from);
  if (format === 'JSON' && !renamed) return [];
  const shown = pairs.map(({ field, from }) => (field === from ? field : `${field} ← ${from}`)).join('; ');
  const kept = others.length > 0 ? ` Kept as they are: ${shorten(others.join(', '), 200)}.` : '';
  return [{ code: 'mapping', message: `Read ${basename(file)} as ${format}${renamed ? `: ${shown}` : ''}.${kept}` }];
}

function refuse(problems: Problem[]): never {
  const listed = problems.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)).slice(0, PROBLEMS_LISTED);
  const more = problems.length - listed.length;
  throw new InputError(more > 0 ? [...listed, { message: `…and ${count(more, 'more problem')}.` }] : listed);
}

export const sameType = (type: string): string => type.normalize('NFKC').toLowerCase().replace(/\.$/, '');

/** "News" and "news." are one type, and would otherwise be two slices. The commonest spelling stands for all. */
function unifyTypes(queries: Query[], notes: Set<string>): void {
  const spellings = [...groupBy(queries, ({ type }) => type ?? '')].sort(
    ([a, x], [b, y]) => y.length - x.length || byText(b, a),
  );
  const usual = new Map<string, string>();
  for (const [spelling, rows] of spellings.filter(([type]) => type !== '')) {
    const type = memo(usual, sameType(spelling), () => spelling);
    if (type === spelling) continue;
    notes.add(`The type "${spelling}" was read as "${type}".`);
    for (const row of rows) row.type = type;
  }
}

/** The set in a file that has been read. @throws InputError that lists every bad row. */
export function querySetOf(file: string, read: RecordFile, map?: Record<string, string>): LoadedSet {
  const { records } = read;
  const problems = [...read.problems];
  if (records.length === 0)
    refuse(
      problems.length > 0
        ? problems
        : [{ file, message: 'The file holds no queries.', fix: 'Add a row with a "query".' }],
    );
  const reader = rowReader(file, read, map);
  // Where rows share a line, the line alone does not find one.
  const sharesLines = records.some(({ line }, index) => line === records[index - 1]?.line);
  const places = new Map<string, number>();
  const queries: Query[] = [];
  for (const [index, record] of records.entries()) {
    const own: Problem[] = [];
    const query = reader.read(record, own);
    const first = query && places.get(query.id);
    if (query && first !== undefined) {
      const place = sharesLines ? `in row ${first + 1}` : `on line ${records[first]?.line}`;
      const [message, fix] =
        query.id === derivedId(query.query)
          ? [`This query is a duplicate of the one ${place}.`, 'Remove one, or give each its own id.']
          : [`The id "${query.id}" is a duplicate: it is also ${place}.`, 'Give each row its own id.'];
      own.push({ file, line: record.line, message, fix });
    } else if (query) {
      places.set(query.id, index);
      queries.push(query);
    }
    for (const problem of own)
      problems.push(sharesLines ? { ...problem, message: `Row ${index + 1}: ${problem.message}` } : problem);
  }
  if (problems.length > 0) refuse(problems);
  unifyTypes(queries, reader.notes);
  if (records.some(({ fields }) => spansIn(fields).length > 0))
    reader.notes.add(
      'These rows are the steps of traces. "searchproof queries sample" takes only their searches or questions.',
    );
  const last = queries.at(-1)?.query ?? '';
  if (read.columns.length > 0 && /^(grand )?(totals?|sum):?$/i.test(last))
    reader.notes.add(`The last row, "${last}", looks like a sum, but was read as a query. Remove it if it is not one.`);
  const notes = [...read.notes, ...reader.notes].map((message) => ({ code: 'reading', message }));
  return {
    set: { version: versionOf(queries), source: basename(file), queries },
    warnings: [...describeMapping(file, read.format, reader), ...notes],
  };
}

/** @throws InputError that lists every bad row. */
export async function loadQuerySet(
  file: string,
  { map = {} }: { map?: Record<string, string> } = {},
): Promise<LoadedSet> {
  return querySetOf(file, await readRecords(file, { columns: Object.values(map) }), map);
}
