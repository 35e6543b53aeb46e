import { chmod, mkdir, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { gzipSync } from 'node:zlib';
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
function cellText(value: unknown, isList: boolean): string {
  if (typeof value !== 'object') return String(value ?? '');
  const [only] = Array.isArray(value) && value.length === 1 && isList ? value : [];
  const isPlain =
    typeof only === 'string' && /^[\p{L}\p{N}][^|;\n]*$/u.test(only) && !/^(null|none|nan|n\/a)$/i.test(only);
  return isPlain ? only : value === null || (isList && String(value) === '') ? '' : JSON.stringify(value);
}

/** One row of a table. A space keeps a spreadsheet from running a cell as a formula; reading trims it. */
export function tableLine(cells: [column: string, value: unknown][], delimiter: string): string {
  const texts = cells.map(([column, value]) => {
    const text = cellText(value, column === 'answers' || column === 'answer_must_contain').replace(
      /^[=+@]|^-(?![\d.]+$)/,
      ' $&',
    );
    return /[",;|\t\r\n]|^ /.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  });
  return texts.join(delimiter);
}

/** Rows as the text of a file, a piece at a time. */
export async function* formatRows(rows: JsonObject[], format: Writable): AsyncGenerator<string> {
  const present = new Set(rows.flatMap(Object.keys));
  const columns = [...new Set([...FIELDS.filter((field) => present.has(field)), ...present])];
  const delimiter = format === 'tsv' ? '\t' : ',';
  const yaml = format === 'yaml' ? await import('yaml') : undefined;
  const lineOf = (row: JsonObject, index: number): string => {
    if (yaml) return yaml.stringify([row], { lineWidth: 0, blockQuote: false });
    if (format === 'jsonl') return `${JSON.stringify(row)}\n`;
    if (format === 'json') return `  ${JSON.stringify(row)}${index < rows.length - 1 ? ',' : ''}\n`;
    return `${tableLine(
      columns.map((name) => [name, Object.hasOwn(row, name) ? row[name] : undefined]),
      delimiter,
    )}\n`;
  };
  if (format === 'json') yield '[\n';
  // Without the byte-order mark, Excel reads UTF-8 as Windows-1252.
  if (format === 'csv' || format === 'tsv')
    yield `\ufeff${tableLine(
      columns.map((name) => ['', name]),
      delimiter,
    )}\n`;
  for (let start = 0; start < rows.length; start += 500)
    yield rows
      .slice(start, start + 500)
      .map((row, index) => lineOf(row, start + index))
      .join('');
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
