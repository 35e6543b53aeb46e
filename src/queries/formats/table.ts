import type { JsonObject } from '../../core/json.js';
import { HEADER_KEYS, keyOf, MAIN_KEYS } from '../names.js';
import type { Reading, Row } from './reading.js';

export const ROWS_SEARCHED = 40;
const DOUBTS_SHOWN = 3;
/** How exports stop a spreadsheet from turning 007 into 7. */
const KEPT_AS_TEXT = /^="(\d[\d.,/-]*)"$/;
const ABSENT = /^(null|NULL|\\N)$/;

export const filled = ({ cells }: Row): string[] => cells.filter((cell) => cell.trim() !== '');

export interface Header extends Row {
  /** How surely this row is the header. */
  score: number;
}

/** The row that has most of the usual column names. Titles and notes may stand above it. */
export function namedHeader(rows: Row[], wanted: Set<string>): Header | undefined {
  const scored = rows.slice(0, ROWS_SEARCHED).flatMap((row) => {
    const keys = [...new Set(filled(row).flatMap((cell) => (cell.length > 200 ? '' : keyOf(cell))))];
    const known = keys.filter((key) => HEADER_KEYS.has(key) || wanted.has(key)).length;
    const main = keys.some((key) => MAIN_KEYS.has(key) || wanted.has(key));
    return main || known > 1 ? { ...row, score: known + (main ? 2 : 0) + Math.min(keys.length, 2) / 10 } : [];
  });
  return scored.sort((a, b) => b.score - a.score)[0];
}

/**
 * A header for a table that has none: where the user gives columns by position, or where the rows are ids and texts,
 * as in TREC's topics.
 */
export function impliedHeader(rows: Row[], wanted: Set<string>): Row | undefined {
  const [first] = rows;
  if (!first || filled(first).length < 2 || namedHeader(rows, new Set())) return undefined;
  const width = rows.reduce((most, { cells }) => Math.max(most, cells.length), 0);
  const positions = Array.from({ length: width }, (_, at) => String(at + 1));
  const isNumbered = first.cells.every((cell, at) => Number(cell) - at === Number(first.cells[0]));
  if (!isNumbered && positions.some((position) => wanted.has(position))) return { line: 0, cells: positions };
  const isTopic = ({ cells: [id = '', text = '', ...more] }: Row): boolean =>
    /^[\w.:-]{0,40}\d[\w.-]{0,40}$/.test(id) && /^\S.*\p{L}/su.test(text) && !more.some(Boolean);
  const areTopics = rows.every(isTopic) && new Set(rows.map(({ cells }) => cells[0])).size === rows.length;
  return areTopics ? { line: 0, cells: ['id', 'text'] } : undefined;
}

/** With no usual name to go by: the first row that is as wide as most. */
export function firstFullRow(rows: Row[]): Row | undefined {
  const widths = rows.map((row) => filled(row).length).filter((width) => width > 0);
  const usual = widths.sort((a, b) => a - b)[widths.length >> 1] ?? 1;
  return rows.find((row) => filled(row).length >= usual);
}

function columnNames({ cells }: Row): string[] {
  const names = cells.map((cell) => cell.normalize('NFKC').trim().toLowerCase().replace(/\s+/g, '_'));
  const seen = new Map<string, number>();
  const [first, last] = [names.findIndex(Boolean), names.findLastIndex(Boolean)];
  return names.slice(0, last + 1).map((name, index) => {
    const times = (seen.get(name) ?? 0) + 1;
    seen.set(name, times);
    // An unnamed column at the left is a margin or a data frame's index.
    if (name === '') return index < first ? '' : `column_${index + 1}`;
    return times > 1 ? `${name}_${times}` : name;
  });
}

/** A sign that a bare comma or a stray quote has moved text between cells, although their number is right. */
function doubtAbout({ cells }: Row, header: Row, delimiter: string): string | undefined {
  // No comma inside a text comes straight after a question mark.
  const follows = (cell: string, index: number): boolean =>
    index > 0 && /^ [\p{L}\d]/u.test(cell) && !cells[index - 1]?.endsWith('?');
  if (
    delimiter === ',' &&
    header.cells.length > 1 &&
    cells.some(follows) &&
    !header.cells.slice(1).some((name) => name.startsWith(' '))
  )
    return 'may have been parted at a comma inside a text. If so, put double quotes around that text.';
  const joinsRows = (cell: string, index: number): boolean => {
    const widths = cell.includes('\n') ? cell.split('\n').map((line) => line.split(delimiter).length) : [];
    return widths[0] === header.cells.length - index && widths.at(-1) === index + 1 && cell.includes(delimiter);
  };
  return cells.some(joinsRows) ? 'may have been joined to the next by a stray quote.' : undefined;
}

/** Turns the rows under a header into records. `delimiter` is given where a stray one can shift the cells. */
export function tableRows(reading: Reading, header: Row, delimiter?: string): (row: Row) => void {
  const names = columnNames(header);
  reading.header = { line: header.line, names, delimiter };
  if (header.line === 0) reading.notes.add('The table has no header, so its first row was read too.');
  let doubts = 0;
  return (row) => {
    const { line } = row;
    if (line <= header.line) {
      if (line < header.line && filled(row).length > 0 && !/^sep=/i.test(row.cells[0] ?? ''))
        reading.notes.add(`The header is on line ${header.line}; what stands above it was skipped.`);
      return;
    }
    const whole = delimiter !== undefined && header.cells.length === 1;
    const cells = (whole ? [row.cells.join(delimiter)] : row.cells).map((cell) => cell.trim());
    if (header.cells.every((name, index) => name.trim() === (cells[index] ?? ''))) return;
    if (delimiter !== undefined && cells.slice(names.length).some(Boolean)) {
      const message = `This row has ${cells.findLastIndex(Boolean) + 1} cells, but the header names ${names.length}.`;
      return reading.problem(line, message, `Put double quotes around a cell that holds ${JSON.stringify(delimiter)}.`);
    }
    if (delimiter === '|' && cells.every((cell) => /^:?-*:?$/.test(cell))) return;
    const doubt = delimiter !== undefined && doubts < DOUBTS_SHOWN && doubtAbout(row, header, delimiter);
    if (doubt)
      reading.notes.add(`Line ${line} ${doubt}${++doubts === DOUBTS_SHOWN ? ' Later lines were not checked.' : ''}`);
    const fields: JsonObject = {};
    let blank = true;
    cells.forEach((cell, index) => {
      const name = names[index] ?? `column_${index + 1}`;
      if (cell === '' || name === '') return;
      blank = false;
      if (ABSENT.test(cell)) reading.notes.add(`Cells that hold ${cell} were read as empty.`);
      else fields[name] = cell.replace(KEPT_AS_TEXT, '$1');
    });
    if (!blank) reading.row(line, fields);
  };
}
