import { parquetMetadata, parquetReadObjects } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { InputError, messageOf } from '../../core/errors.js';
import { isObject } from '../../core/json.js';
import { LIMITS } from '../../core/limits.js';
import { tooLarge, tooManyRows } from '../bytes.js';
import { takeItem } from './holder.js';
import type { Reading } from './reading.js';

function asJson(value: unknown): unknown {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (value instanceof Date) return value.toISOString().replace('T00:00:00.000Z', '');
  if (value instanceof Uint8Array) return Buffer.from(value).toString();
  if (Array.isArray(value)) return value.map(asJson);
  if (isObject(value)) return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, asJson(item)]));
  return value === undefined || Number.isNaN(value) ? null : value;
}

/** A row's number stands in for its line. */
export async function readParquet(bytes: Buffer, reading: Reading, limited: boolean): Promise<void> {
  const file = new Uint8Array(bytes).buffer;
  try {
    const metadata = parquetMetadata(file);
    const size = metadata.row_groups.reduce((sum, group) => sum + Number(group.total_byte_size), 0);
    if (limited && metadata.num_rows > LIMITS.rows) throw tooManyRows(reading.file);
    if (limited && size > LIMITS.fileBytes) throw tooLarge(reading.file, true);
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const rowEnd = rowStart + Number(group.num_rows);
      for (const row of await parquetReadObjects({ file, metadata, compressors, rowStart, rowEnd }))
        takeItem(reading, ++rowStart, asJson(row));
    }
  } catch (error) {
    if (error instanceof InputError) throw error;
    const message = `This Parquet file cannot be read (${messageOf(error)}).`;
    throw new InputError({ file: reading.file, message, fix: 'Fetch or export it again.' });
  }
}
