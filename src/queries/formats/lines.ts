import { byText } from '../../core/collections.js';
import { scanDelimited } from './delimited.js';
import { lineEnd, type Reading, type Row, type Scanner, skip } from './reading.js';
import { filled, firstFullRow, type Header, impliedHeader, namedHeader, ROWS_SEARCHED, tableRows } from './table.js';

const EMPTY_LINES = /\n*/y;
const FIRST_LINES = /^(?:\n*[^\n]+){0,300}/;
const FORMATS: Record<string, string> = {
  '\t': 'TSV',
  ',': 'CSV',
  ';': 'CSV with semicolons',
  '|': 'a table with bars',
};

interface Layout {
  delimiter: string;
  header: Row;
}

function firstRows(head: string, delimiter: string): Row[] {
  const rows: Row[] = [];
  const keep = (row: Row): unknown => rows.length < ROWS_SEARCHED && filled(row).length > 0 && rows.push(row);
  scanDelimited(delimiter, keep, () => {})(head.match(FIRST_LINES)?.[0] ?? '', true);
  return rows;
}

/** Whether most rows under the header have as many cells as it has. */
function isRegular(rows: Row[], header: Row): boolean {
  const below = rows.filter(({ line }) => line > header.line);
  return below.filter(({ cells }) => cells.length === header.cells.length).length >= below.length * 0.7;
}

/** The table in the text, if it is one. The file's name only settles what the content leaves open. */
function layoutOf(head: string, { file, wanted }: Reading): Layout | undefined {
  const declared = head.match(/^\s*"?sep=(.)/i)?.[1];
  const saysTable = declared !== undefined || /\.[ct]sv(\.gz)?$/i.test(file);
  const tries = (declared ? [declared] : [',', '\t', ';', '|']).map((delimiter) => ({
    delimiter,
    rows: firstRows(head, delimiter),
  }));
  // A tab is the surest sign, so it is tried first.
  for (const { delimiter, rows } of tries.toSorted((a, b) => byText(a.delimiter, b.delimiter))) {
    const header = saysTable || delimiter === '\t' || wanted.size > 0 ? impliedHeader(rows, wanted) : undefined;
    if (header) return { delimiter, header };
  }
  const named = tries.flatMap(({ delimiter, rows }): { delimiter: string; header: Header }[] => {
    const header = namedHeader(rows, wanted);
    if (!header) return [];
    // In a list of queries, one may happen to be the word "text" or "problem".
    const place = rows.findIndex(({ line }) => line === header.line);
    const isTitled = place < 4 && (saysTable || /^(quer(y|ies)|questions?)$/i.test(header.cells[0]?.trim() ?? ''));
    const plausible =
      header.cells.length === 1 ? place === 0 || isTitled : saysTable || header.score > 4 || isRegular(rows, header);
    return plausible ? [{ delimiter, header }] : [];
  });
  const [best] = named.sort((a, b) => b.header.score - a.header.score);
  if (best) return best;
  const regular = tries.flatMap(({ delimiter, rows }) => {
    const header = firstFullRow(rows);
    if (!header || filled(header).length < 2 || !isRegular(rows, header)) return [];
    const labels = rows.length > 1 && header.cells.every((cell) => !/^ |\?/.test(cell) && cell.length < 30);
    return saysTable || delimiter === '\t' || labels ? [{ delimiter, header }] : [];
  });
  return regular.sort((a, b) => b.header.cells.length - a.header.cells.length)[0];
}

function scanPlain(reading: Reading): Scanner {
  const isCsv = /\.[ct]sv(\.gz)?$/i.test(reading.file);
  let line = 1;
  if (isCsv)
    reading.notes.add(
      'No header was found, so the first line is a query too. If it is a header, name it with --map query=NAME.',
    );
  return (text, last) => {
    for (let at = 0; ; ) {
      const start = skip(EMPTY_LINES, text, at);
      line += start - at;
      at = lineEnd(text, start);
      if (start >= text.length || (at === text.length && !last)) return start;
      const query = text.slice(start, at).trim();
      const quoted = isCsv && /^"[^"]*(""[^"]*)*"$/.test(query);
      if (query.startsWith('# ') && !/^# of /i.test(query))
        reading.notes.add('Lines that start with "# " were skipped as comments.');
      else if (query !== '') reading.row(line, { query: quoted ? query.slice(1, -1).replaceAll('""', '"') : query });
    }
  };
}

/** A delimited table, or else one query a line. */
export function openLines(head: string, reading: Reading): { format: string; scan: Scanner } {
  const layout = layoutOf(head, reading);
  if (!layout) return { format: 'plain text with one query a line', scan: scanPlain(reading) };
  const { delimiter, header } = layout;
  const strayQuote = (line: number): void => {
    if (line > header.line)
      reading.problem(
        line,
        'A quote opens a cell here and does not close it.',
        'Close it, and write a quote inside a cell as "".',
      );
  };
  const scan = scanDelimited(delimiter, tableRows(reading, header, delimiter), strayQuote);
  return { format: FORMATS[delimiter] ?? 'CSV', scan };
}
