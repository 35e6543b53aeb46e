import { countLines, lineEnd, type Scanner, skip } from './reading.js';

export interface Row {
  line: number;
  cells: string[];
}

const SPACES = / */y;
const EMPTY_LINES = /\n*/y;

/** The first quote after `open` that is not doubled, or -1. */
function closingQuote(text: string, open: number): number {
  let at = text.indexOf('"', open + 1);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at;
}

/**
 * CSV as people write it. `5" disk` and `"exact phrase" search` are plain text, and spaces may surround a quoted cell.
 * A quote that never closes costs only its own row. A lenient CSV library would join the following rows to it, and a
 * strict one would refuse the rest.
 */
export function scanDelimited(
  delimiter: string,
  take: (row: Row) => void,
  strayQuote: (line: number) => void,
): Scanner {
  let line = 1;

  function quotedRow(text: string, start: number, last: boolean): { cells: string[] | null; end: number } | 'more' {
    const cells: string[] = [];
    let end = lineEnd(text, start);
    for (let at = start; at <= end; at++) {
      const open = skip(SPACES, text, at);
      if (text[open] === '"') {
        const close = closingQuote(text, open);
        const after = skip(SPACES, text, close + 1);
        if (!last && (close < 0 || lineEnd(text, after) === text.length)) return 'more';
        if (close >= 0 && (after === text.length || text[after] === delimiter || text[after] === '\n')) {
          cells.push(text.slice(open + 1, close).replaceAll('""', '"'));
          at = after;
          if (at > end) end = lineEnd(text, at);
          continue;
        }
        if (close < 0 || close > end) return { cells: null, end };
      }
      const rest = text.slice(at, end);
      const length = rest.indexOf(delimiter);
      cells.push(length < 0 ? rest : rest.slice(0, length));
      at = length < 0 ? end : at + length;
    }
    return { cells, end };
  }

  return (text, last) => {
    for (let at = 0; ; ) {
      const start = skip(EMPTY_LINES, text, at);
      line += start - at;
      const end = lineEnd(text, start);
      if (start >= text.length || (end === text.length && !last)) return start;
      const plain = text.slice(start, end);
      const row = plain.includes('"') ? quotedRow(text, start, last) : { cells: plain.split(delimiter), end };
      if (row === 'more') return start;
      if (row.cells) take({ line, cells: row.cells });
      else strayQuote(line);
      line += countLines(text, end, row.end);
      at = row.end;
    }
  };
}
