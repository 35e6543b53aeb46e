import { CsvError, type Options, parse } from 'csv-parse/sync';
import { countLines, type Row, type Scanner } from './reading.js';

/** Reads CSV. A row with loose quotes, as in `5" disk` or `a, "b"`, is read by itself, so that it cannot cost the next. */
export function scanDelimited(
  delimiter: string,
  take: (row: Row) => void,
  strayQuote: (line: number) => void,
): Scanner {
  let line = 1;
  return (text, last) => {
    const whole = last ? text : text.slice(0, text.lastIndexOf('\n') + 1);
    let rest = Buffer.from(whole);

    /** Takes rows from the start of `rest`, up to the first fault. */
    function read(options: Options, end = rest.length): string | undefined {
      const bytes = rest;
      const on_record = (cells: string[], { bytes: used }: { bytes: number }): null => {
        take({ line, cells });
        for (const cell of cells) line += countLines(cell, 0, cell.length);
        [line, rest] = [line + 1, bytes.subarray(used)];
        return null;
      };
      try {
        parse(bytes.subarray(0, end), {
          delimiter,
          record_delimiter: '\n',
          relax_column_count: true,
          on_record,
          ...options,
        });
        return undefined;
      } catch (error) {
        if (error instanceof CsvError) return error.code;
        throw error;
      }
    }

    while (read({})) {
      const fault = read({ trim: true, to: 1 });
      if (fault === 'CSV_QUOTE_NOT_CLOSED' && !last) return whole.length - rest.toString().length;
      const lineEnd = rest.indexOf('\n') + 1 || rest.length;
      if (!fault || !read({ ltrim: true, relax_quotes: true }, lineEnd)) continue;
      strayQuote(line++);
      rest = rest.subarray(lineEnd);
    }
    return whole.length;
  };
}
