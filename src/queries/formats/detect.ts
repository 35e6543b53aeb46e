import { InputError } from '../../core/errors.js';
import { refuseLargeYaml } from '../bytes.js';
import { HEADER_KEYS, keyOf } from '../names.js';
import { scanJson } from './json.js';
import type { Reading, Scanner } from './reading.js';

const UNREADABLE: [start: RegExp, what: string, fix: string][] = [
  [/^\xd0\xcf.\xe0/, 'an old Excel file (.xls) or a workbook with a password', 'Save it as xlsx or CSV.'],
  [/^%PDF-/, 'a PDF', 'Save the rows as CSV or JSONL.'],
  [/^\{\\rtf/, 'rich text (RTF)', 'Save it as plain text.'],
  [/^(\(\xb5\/\xfd|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf)/, 'packed with something other than gzip', 'Unpack it.'],
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer, not the data', 'Run "git lfs pull".'],
  [/^(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table)/i, 'HTML or XML', 'Download the raw file, or save it as CSV.'],
];

/** Which binary format a file's first bytes announce. @throws InputError for one that holds no rows. */
export function binaryFormat(file: string, bytes: Buffer): 'xlsx' | 'Parquet' | undefined {
  const start = bytes.toString('latin1', 0, 200);
  if (start.startsWith('PK\x03\x04')) return 'xlsx';
  if (/^PAR1[^ -~\r\n]/.test(start)) return 'Parquet';
  const [, what, fix] = UNREADABLE.find(([pattern]) => pattern.test(start)) ?? [];
  if (what) throw new InputError({ file, message: `This file is ${what}.`, fix });
  return undefined;
}

function isJson(lines: string[], file: string): boolean {
  const start = lines.slice(0, 3).join('\n');
  if (/^\s*(\[\s*)?\{\s*(["'“}]|$)|^\s*\[\s*(["[\]]|$)/.test(start)) return true;
  if (/\.(nd)?jsonl?(\.gz)?$/i.test(file) && /^\s*[[{]/.test(start)) return true;
  return lines.filter((line) => /^\s*\{\s*".*\},?\s*$/.test(line)).length * 2 >= lines.length;
}

function isYaml(lines: string[], file: string): boolean {
  const [first = ''] = lines;
  if (/^(---\s*$|%YAML)/.test(first) || lines.every((line) => /^\s*- /.test(line))) return true;
  const keyIn = (line: string): string | undefined =>
    line.match(/^\s*(?:- +)?(?:\{\s*)?["']?([\w-][\w -]{0,200})["']?:(\s|$)/)?.[1];
  if (keyIn(first) === undefined && !/^\s*-(\s|$)/.test(first)) return false;
  if (/\.ya?ml(\.gz)?$/i.test(file)) return true;
  const isKnown = (line: string): boolean => HEADER_KEYS.has(keyOf(keyIn(line) ?? ''));
  return lines.some((line) => /^\s*-(\s|$)/.test(line)) && lines.some(isKnown);
}

/** Chooses the reader for a text by how it starts. */
export async function openText(head: string, reading: Reading): Promise<{ format: string; scan: Scanner }> {
  if ((head.match(/[^\P{Cc}\s\u0080-\u009f]/gu)?.length ?? 0) > 4 + head.length / 20)
    throw new InputError({
      file: reading.file,
      message: 'This file is not text.',
      fix: 'Save it as CSV, xlsx or JSONL.',
    });
  const lines = head
    .split('\n')
    .filter((line) => !/^\s*(#|\/\/|```|$)/.test(line))
    .slice(0, 40);
  if (lines.length > 0 && isJson(lines, reading.file)) return { format: 'JSON', scan: scanJson(reading) };
  const unfenced = (text: string): string => text.replace(/^```\w*[ \t]*$/gm, '');
  const isFenced = /^\s*```\w*\s*\n/.test(head);
  if (lines.length > 0 && isYaml(lines, reading.file)) {
    const { readYaml } = await import('./yaml.js');
    const scan: Scanner = (text, last) => {
      refuseLargeYaml(reading.file, Buffer.byteLength(text));
      if (last) readYaml(isFenced ? unfenced(text) : text, reading);
      return 0;
    };
    return { format: 'YAML', scan };
  }
  const { openLines } = await import('./lines.js');
  const { format, scan } = openLines(isFenced ? unfenced(head) : head, reading);
  return { format, scan: isFenced ? (text, last) => (last ? scan(unfenced(text), last) : 0) : scan };
}
