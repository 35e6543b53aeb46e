import { InputError } from '../core/errors.js';

const MB = 1024 * 1024;

export const FORMAT = 'searchproof bundle';
export const FORMAT_VERSION = 1;
export const MANIFEST = 'manifest.json';
export const RUN_FILE = 'run.json';
export const REPORT_FILE = 'report.json';

/** A table goes on in another file past this size, which code hosts still accept. */
export const PART_BYTES = 32 * MB;

export const MOST = {
  files: 10_000,
  /** A line holds a reply of up to 20 MB, which JSON's escapes can make six times as long. */
  lineBytes: 160 * MB,
  fileBytes: 200 * MB,
  trials: 10_000_000,
} as const;

/** The file that holds one part of a table, from 1. */
export function partName(table: string, part: number): string {
  return part === 1 ? `${table}.jsonl` : `${table}.${part}.jsonl`;
}

/** Such as `.git`, and what Windows hides in a folder. These are no part of a bundle, and are left alone. */
export const isHidden = (name: string): boolean => /^(\.|(thumbs\.db|desktop\.ini)$)/i.test(name);

/** Line ends carry no meaning in a bundle: JSON escapes those inside a text, and the pages follow from the JSON. */
export const withLf = (text: string): string => text.replaceAll('\r\n', '\n');

export const LACKING = 'The bundle lacks this file.';

/** A bundle's files are not what an export writes. */
export class Damaged extends InputError {}
