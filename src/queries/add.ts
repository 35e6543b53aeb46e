import { isUtf8 } from 'node:buffer';
import { existsSync } from 'node:fs';
import { appendFile, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { InputError, onFile, type Problem } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import type { Query, QuerySet } from '../core/query.js';
import { readBytes } from './bytes.js';
import type { TableHeader } from './formats/reading.js';
import { loadQuerySet, querySetOf, sameType } from './load.js';
import { isField } from './names.js';
import { type RecordFile, readRecords } from './records.js';
import { rowReader } from './rows.js';
import { readText } from './text.js';
import { versionOf } from './version.js';
import { cellText, replaceFile, tableText, writeQueries } from './write.js';

type ColumnMap = Record<string, string>;

/** The fields under the names that the file has for them. */
function inFileTerms(file: string, read: RecordFile, fields: JsonObject, map: ColumnMap): JsonObject {
  if (read.records.length === 0 && !read.header) return fields;
  const { mapping } = rowReader(file, read, map);
  return Object.fromEntries(
    Object.entries(fields).map(([field, value]) => {
      const column = isField(field) ? mapping.get(field)?.find(({ name }) => !name.includes('.'))?.name : undefined;
      const isSingle =
        field === 'answers' && column && !/s$/i.test(column) && Array.isArray(value) && value.length === 1;
      return [column ?? field, isSingle ? value[0] : value];
    }),
  );
}

/** Ways to write the text with one more row, the likeliest first. What was there stays as it was written. */
async function withRow(text: string, read: RecordFile, row: JsonObject): Promise<string[]> {
  const eol = text.match(/\r?\n|\r/)?.[0] ?? '\n';
  const ended = text === '' || /[\r\n]$/.test(text) ? text : text + eol;
  if (read.header?.delimiter) {
    const { line, names, delimiter } = read.header;
    const added = Object.keys(row).filter((name) => !names.includes(name));
    const lines = ended.split(eol);
    const head = lines[line - 1] ?? '';
    if (added.length > 0) lines[line - 1] = [head.replace(/(?<![\s,;|])[\s,;|]+$/, ''), ...added].join(delimiter);
    return [lines.join(eol) + tableText([...names, ...added], [row], delimiter, eol)];
  }
  if (read.format === 'YAML') {
    const indent = text.match(/^( *)-\s/m)?.[1] ?? '';
    const item = (await import('yaml')).stringify([row], { lineWidth: 0 });
    return [ended + item.replace(/^(?=.)/gm, indent).replaceAll('\n', eol)];
  }
  if (read.format !== 'JSON') return [`${ended}${row.query}${eol}`];
  // Only the reading can tell a list that holds the rows from one inside the last row, so both are offered.
  const lastRow = text.split(eol)[(read.records.at(-1)?.line ?? 0) - 1] ?? '';
  const before = text.slice(0, text.lastIndexOf(']')).trimEnd();
  const indent = lastRow.match(/^[ \t]*/)?.[0] ?? '';
  const inList = `${before}${/[[,]$/.test(before) ? '' : ','}${eol}${indent}${JSON.stringify(row)}${text.slice(before.length)}`;
  const appended = ended + JSON.stringify(row) + eol;
  return /\]\s*$/.test(text) ? [inList] : [appended, inList];
}

async function withSheetRow(
  workbook: Buffer,
  { line, names }: TableHeader,
  { part, lastLine }: Required<TableHeader>['sheet'],
  row: JsonObject,
): Promise<Buffer> {
  const added = Object.keys(row).filter((name) => !names.includes(name));
  return (await import('./formats/sheet-edit.js')).editSheet(workbook, part, [
    [line, [...names.map(() => ''), ...added]],
    [lastLine + 1, [...names, ...added].map((name) => cellText(row, name))],
  ]);
}

/** Whether content, under the file's name, loads as exactly these queries. */
async function readsAs(file: string, content: Buffer, map: ColumnMap, queries: Query[]): Promise<boolean> {
  const folder = await mkdtemp(join(tmpdir(), 'searchproof-'));
  try {
    const draft = join(folder, basename(file));
    await writeFile(draft, content);
    return (await loadQuerySet(draft, { map })).set.version === versionOf(queries);
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Appends where it can, since an append cannot undo another that happens at the same time. */
async function save(file: string, stored: Buffer, content: Buffer): Promise<void> {
  if (!content.subarray(0, stored.length).equals(stored)) return replaceFile(file, content);
  await onFile(file, appendFile(file, content.subarray(stored.length)));
}

function asQuery(file: string, fields: JsonObject): Query {
  const problems: Problem[] = [];
  const record = { line: 1, fields };
  const query = rowReader(file, { records: [record], columns: [] }).read(record, problems);
  if (!query) throw new InputError(problems.map(({ message, fix }) => ({ message, fix })));
  return query;
}

/** Appends a row in the file's own format, or starts the file. It is changed only if it then reads back as it should. */
export async function addQuery(
  file: string,
  fields: JsonObject,
  map: ColumnMap = {},
): Promise<{ added: Query; set: QuerySet }> {
  const added = asQuery(file, fields);
  const result = (queries: Query[]) => ({
    added,
    set: { version: versionOf(queries), source: basename(file), queries },
  });
  const read = existsSync(file) ? await readRecords(file, { columns: Object.values(map) }) : undefined;
  const cannot = new InputError({
    file,
    message: `This row cannot be added to ${read?.format} as the file has it. Nothing was changed.`,
    fix: `Run "searchproof queries convert ${file} -o queries.jsonl", and add it there.`,
  });
  if (read?.format === 'Parquet' || (read?.format === 'xlsx' && !read.header)) throw cannot;
  const text = read && read.format !== 'xlsx' ? await readText(file) : '';
  if (!read || (!read.header && text.trim() === '')) {
    await writeQueries(file, [added]);
    return result([added]);
  }
  const old = read.records.length + read.problems.length > 0 ? querySetOf(file, read, map).set.queries : [];
  const twin = old.find(
    ({ id, query }) => id === added.id || (!fields.id && query.toLowerCase() === added.query.toLowerCase()),
  );
  if (twin) {
    const message =
      twin.id === fields.id ? `The id "${twin.id}" is taken.` : `The set already has this query, as ${twin.id}.`;
    throw new InputError({ file, message, fix: 'Edit that row, or give this one another --id.' });
  }

  added.type &&= old.find(({ type }) => type && sameType(type) === sameType(added.type ?? ''))?.type ?? added.type;
  const { id, ...rest } = added;
  const hasIds = old.length > 0 && rowReader(file, read, map).mapping.has('id');
  const row = inFileTerms(file, read, fields.id || hasIds ? { id, ...rest } : rest, map);
  const [stored, bytes] = [await readFile(file), await readBytes(file)];
  // Text in another encoding becomes UTF-8, with the mark by which a spreadsheet knows it.
  const mark = isUtf8(bytes) && bytes.toString() === text ? '' : '\ufeff';
  const drafts = read.header?.sheet
    ? [await withSheetRow(bytes, read.header, read.header.sheet, row)]
    : (await withRow(text, read, row)).map((draft) => Buffer.from(mark + draft));
  for (const plain of drafts) {
    const content = stored.equals(bytes) ? plain : gzipSync(plain);
    if (!(await readsAs(file, content, map, [...old, added]))) continue;
    await save(file, stored, content);
    return result([...old, added]);
  }
  throw cannot;
}
