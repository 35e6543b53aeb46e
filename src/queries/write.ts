import { chmod, mkdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { stringify } from 'csv-stringify/sync';
import { fileError, InputError } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import { FIELDS } from './names.js';

const WRITABLE = ['jsonl', 'json', 'csv', 'tsv', 'yaml'] as const;
export type Writable = (typeof WRITABLE)[number];

/** The format that a file's name asks for; JSONL if it asks for none. */
export function formatFor(file: string): Writable {
  const extension = file.toLowerCase().match(/\.(\w+?)(\.gz)?$/)?.[1];
  if (extension && /^(xlsx?|parquet|ods)$/.test(extension))
    throw new InputError({
      file,
      message: `Queries cannot be written as ${extension}.`,
      fix: 'Name a .jsonl, .csv or .yaml file.',
    });
  return WRITABLE.find((format) => format === extension) ?? (extension === 'yml' ? 'yaml' : 'jsonl');
}

/** A list is spelled in JSON, unless it is one item that reads back as itself. */
export function cellText(row: JsonObject, column: string): string {
  const value = Object.hasOwn(row, column) ? row[column] : undefined;
  const isList = column === 'answers' || column === 'answer_must_contain';
  if (typeof value !== 'object') return String(value ?? '');
  const [only] = Array.isArray(value) && value.length === 1 && isList ? value : [];
  const isPlain =
    typeof only === 'string' && /^[\p{L}\p{N}][^|;\n]*$/u.test(only) && !/^(null|none|nan|n\/a)$/i.test(only);
  return isPlain ? only : value === null || (isList && String(value) === '') ? '' : JSON.stringify(value);
}

/** Rows of a table. A space keeps a spreadsheet from running a cell as a formula; reading trims it. */
export function tableText(columns: string[], rows: JsonObject[], delimiter: string, eol = '\n'): string {
  const cells = rows.map((row) => columns.map((name) => cellText(row, name).replace(/^[=+@]|^-(?![\d.]+$)/, ' $&')));
  return stringify(cells, { delimiter, record_delimiter: eol, quoted_match: /[,;|\t\r\n]|^ / });
}

/** Rows as the text of a file, a piece at a time. */
export async function* formatRows(rows: JsonObject[], format: Writable): AsyncGenerator<string> {
  const present = new Set(rows.flatMap(Object.keys));
  const columns = [...new Set([...FIELDS.filter((field) => present.has(field)), ...present])];
  const delimiter = { csv: ',', tsv: '\t', json: '', jsonl: '', yaml: '' }[format];
  const yaml = format === 'yaml' ? await import('yaml') : undefined;
  const lineOf = (row: JsonObject, index: number): string => {
    if (yaml) return yaml.stringify([row], { lineWidth: 0, blockQuote: false });
    if (format === 'jsonl') return `${JSON.stringify(row)}\n`;
    return `  ${JSON.stringify(row)}${index < rows.length - 1 ? ',' : ''}\n`;
  };
  if (format === 'json') yield '[\n';
  // Without the byte-order mark, Excel reads UTF-8 as Windows-1252.
  if (delimiter) yield `\ufeff${tableText(columns, [Object.fromEntries(columns.map((it) => [it, it]))], delimiter)}`;
  for (let start = 0; start < rows.length; start += 500) {
    const some = rows.slice(start, start + 500);
    yield delimiter ? tableText(columns, some, delimiter) : some.map((row, at) => lineOf(row, start + at)).join('');
  }
  if (format === 'json') yield ']\n';
}

/** Replaces a file in one step, so that a failure leaves the old one whole. */
export async function replaceFile(file: string, content: Buffer): Promise<void> {
  const target = await realpath(file).catch(() => file);
  const draft = target.replace(/[^/\\]*$/, (name) => `.${process.pid}.${name}`);
  const old = await stat(target).catch(() => undefined);
  try {
    if (old && !old.isFile()) return await writeFile(target, content);
    await mkdir(dirname(target), { recursive: true });
    await writeFile(draft, content);
    if (old) await chmod(draft, old.mode);
    await rename(draft, target);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw fileError(file, error);
  }
}

/** Writes rows in the format that the file's name asks for: .jsonl, .json, .csv, .tsv or .yaml, with or without .gz. */
export async function writeQueries(file: string, rows: JsonObject[], format = formatFor(file)): Promise<void> {
  const pieces: Buffer[] = [];
  for await (const piece of formatRows(rows, format)) pieces.push(Buffer.from(piece));
  const content = Buffer.concat(pieces);
  await replaceFile(file, /\.gz$/i.test(file) ? gzipSync(content) : content);
}
