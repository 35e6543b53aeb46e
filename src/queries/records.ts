import { InputError, type Problem } from '../core/errors.js';
import type { JsonObject } from '../core/json.js';
import { LIMITS } from '../core/limits.js';
import { CHUNK, exceedsRows, gather, readBytes, startingWith, streamBytes, tooLarge, tooManyRows } from './bytes.js';
import { binaryFormat, openText } from './formats/detect.js';
import type { Reading, Scanner, TableHeader } from './formats/reading.js';
import { keyOf } from './names.js';
import { decode } from './text.js';

const HEAD = 1 << 18;

export interface FileRecord {
  line: number;
  /** A table's cells are trimmed text under lower_case names, and its empty cells are absent. */
  fields: JsonObject;
}

export interface ReadOptions {
  /** Unusual column names to expect. They help to find the header. */
  columns?: string[];
}

export interface FileFacts {
  /** In words, such as "CSV with semicolons". */
  format: string;
  /** The header, if the file is a table. */
  columns: string[];
  /** Where and how the header is written, if the file is delimited text or a workbook. */
  header?: TableHeader;
  /** Choices made in reading that the user should know about. */
  notes: string[];
}

export interface RecordFile extends FileFacts {
  records: FileRecord[];
  /** What was wrong with the rows that could not be read. */
  problems: Problem[];
}

async function readTextRows(chunks: AsyncIterable<Buffer>, reading: Reading): Promise<string> {
  let opened: { format: string; scan: Scanner } | undefined;
  let [text, enough] = ['', HEAD];
  const advance = async (last: boolean): Promise<string> => {
    // A final CR waits for the LF that may follow it.
    text = text.replace(last ? /\r\r?\n|\r/g : /\r\r?\n|\r(?!\r?$)/g, '\n');
    opened ??= await openText(
      text.slice(Math.max(0, text.search(/\S/)) > HEAD ? text.search(/\S/) : 0).slice(0, HEAD),
      reading,
    );
    text = text.slice(opened.scan(text, last));
    // Waiting for twice as much keeps the work linear when one value spans many pieces.
    enough = Math.max(HEAD, text.length * 2);
    return opened.format;
  };
  for await (const piece of decode(reading.file, chunks, reading.notes)) {
    if (text.length >= enough) await advance(false);
    if (text.length + piece.length > LIMITS.fileBytes)
      throw new InputError({
        file: reading.file,
        message: 'One value is larger than 500 MB.',
        fix: 'Write one row a line.',
      });
    text += piece;
  }
  return advance(true);
}

async function* whole(file: string): AsyncGenerator<Buffer> {
  const bytes = await readBytes(file);
  // Counting the lines of JSONL takes a moment, where parsing them takes long.
  if (bytes[0] === '{'.charCodeAt(0) && exceedsRows(bytes, '}\n{')) throw tooManyRows(file);
  for (let at = 0; at < bytes.length; at += CHUNK) yield bytes.subarray(at, at + CHUNK);
}

/** Hands over each row as it is read. Unless `limited`, a text file is streamed and may have any size. */
export async function eachRecord(
  file: string,
  { columns = [], limited }: ReadOptions & { limited: boolean },
  take: (record: FileRecord) => void,
  refuse: (problem: Problem) => void,
): Promise<FileFacts> {
  let [rows, characters] = [0, 0];
  const countRow = (): void => {
    if (++rows > LIMITS.rows && limited) throw tooManyRows(file);
  };
  const reading: Reading = {
    file,
    wanted: new Set(columns.map(keyOf)),
    notes: new Set(),
    row(line, fields) {
      countRow();
      // A workbook or a Parquet file stores a repeated text once, so its rows can far outgrow it.
      for (const name in fields) characters += typeof fields[name] === 'string' ? fields[name].length : 0;
      if (characters > LIMITS.fileBytes && limited) throw tooLarge(file, true);
      take({ line, fields });
    },
    problem(line, message, fix) {
      countRow();
      refuse({ file, line, message, fix });
    },
  };
  const rest = limited ? whole(file) : streamBytes(file);
  const first = await rest.next();
  const start = first.done ? Buffer.alloc(0) : first.value;
  const chunks = startingWith(start, rest);
  const binary = binaryFormat(file, start);
  if (binary === 'xlsx') (await import('./formats/xlsx.js')).readXlsx(await gather(file, chunks), reading, limited);
  if (binary === 'Parquet')
    await (await import('./formats/parquet.js')).readParquet(await gather(file, chunks), reading, limited);
  const format = binary ?? (await readTextRows(chunks, reading));
  const { header, notes } = reading;
  return { format, columns: header?.names.filter(Boolean) ?? [], header, notes: [...notes] };
}

/** The rows of a data file in any format. The content decides which, not the name. */
export async function readRecords(file: string, options: ReadOptions = {}): Promise<RecordFile> {
  const records: FileRecord[] = [];
  const problems: Problem[] = [];
  const facts = await eachRecord(
    file,
    { ...options, limited: true },
    (record) => records.push(record),
    (problem) => problems.push(problem),
  );
  return { ...facts, records, problems };
}
