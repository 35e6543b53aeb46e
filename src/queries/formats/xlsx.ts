import { listOf } from '../../core/words.js';
import type { Reading } from './reading.js';
import { firstFullRow, impliedHeader, namedHeader, ROWS_SEARCHED, tableRows } from './table.js';
import { readWorkbook } from './workbook.js';

/** Reads the sheet whose header has most of the usual names. A row's number stands in for its line. */
export function readXlsx(bytes: Buffer, reading: Reading, limited: boolean): void {
  const sheets = readWorkbook(reading.file, bytes, limited)
    .filter(({ rows }) => rows.length > 0)
    .map((sheet) => ({ ...sheet, header: namedHeader(sheet.rows, reading.wanted) }));
  const [chosen, ...others] = sheets.sort((a, b) => (b.header?.score ?? 0) - (a.header?.score ?? 0));
  const top = chosen?.rows.slice(0, ROWS_SEARCHED) ?? [];
  const header = impliedHeader(top, reading.wanted) ?? chosen?.header ?? firstFullRow(top);
  if (!chosen || !header) return;
  if (others.length > 0)
    reading.notes.add(
      `Only the sheet "${chosen.name}" was read, not ${listOf(others.map(({ name }) => `"${name}"`))}.`,
    );
  const take = tableRows(reading, { ...header, cells: Array.from(header.cells, (cell) => cell ?? '') });
  if (reading.header) reading.header.sheet = { part: chosen.part, lastLine: chosen.rows.at(-1)?.line ?? 0 };
  for (const row of chosen.rows) take(row);
}
