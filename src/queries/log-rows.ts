import { InputError } from '../core/errors.js';
import type { Query } from '../core/query.js';
import { mapColumns, mappedValue } from './columns.js';
import { countReader } from './counts.js';
import { describeMapping } from './load.js';
import type { LogOptions, LogReading } from './log-reading.js';
import { isField } from './names.js';
import type { FileRecord } from './records.js';
import { derivedId, type RowReader, rowReader } from './rows.js';
import { isWrapped, queriesIn, questionIn } from './wrapped.js';

/** The columns are worked out from this many rows. */
const FIRST_ROWS = 2000;
const COUNT_NAMES = {
  count: ['count', 'frequency', 'freq', 'searches', 'occurrences', 'impressions', 'volume', 'weight'],
};
/** In a log, these are what the agent said or visited, not what is right. */
const NOT_CRITERIA = /^(answer|final_?answer|target|urls?|links?|sources?)$/i;

export interface TableReader {
  read(record: FileRecord): void;
  /** Which column was which. @throws InputError if none held the queries. */
  finish(format: string): string[];
}

/** Takes a query from each row of a log. */
export function tableReader({ file, notes, skip, keeps, offer }: LogReading, { map = {} }: LogOptions): TableReader {
  const { count: countColumn, ...fieldMap } = map;
  let reader: RowReader | undefined;

  function rowsLike(records: FileRecord[]): (record: FileRecord) => void {
    const own = rowReader(file, { records, columns: [] }, fieldMap, (field, column) => {
      const isLogged = field !== 'query' && NOT_CRITERIA.test(column);
      if (isLogged && field === 'answers')
        notes.add(`"${column}" may be the agent's own answer, and was left out. --map answers=${column} keeps it.`);
      return isLogged || field === 'id' || field === 'weight';
    });
    const counts = mapColumns(records, COUNT_NAMES, { file, map: countColumn ? { count: countColumn } : {} });
    reader = own;
    const [counted] = counts.get('count') ?? [];
    if (counted) notes.add(`"${counted.name}" was read as the number of times a query was asked.`);
    const countIn = ({ fields }: FileRecord): unknown => mappedValue(counts, 'count', fields) ?? 1;
    const numberOf = countReader(records.map(countIn), counted?.name === 'weight' ? '.' : undefined);
    return (record) => {
      if (!keeps(record.fields)) return;
      const given = mappedValue(own.mapping, 'query', record.fields);
      const row = (query: string): Query => {
        const kept = Object.entries(own.read(record, []) ?? {}).filter(
          ([name]) => isField(name) && name !== 'query' && (name !== 'id' || fieldMap.id),
        );
        return { id: derivedId(query), query, ...Object.fromEntries(kept) };
      };
      const query = isWrapped(given) ? (questionIn(given) ?? queriesIn(given)[0]) : given;
      const type = String(mappedValue(own.mapping, 'type', record.fields) ?? '').trim();
      offer(record.line, { query, type, count: numberOf(countIn(record)), row });
    };
  }

  let fromRow: ((record: FileRecord) => void) | undefined;
  let waiting: FileRecord[] = [];
  let refusal: InputError | undefined;
  function settle(): void {
    try {
      fromRow = rowsLike(waiting);
    } catch (error) {
      // A log may open with many events that are not searches.
      if (!(error instanceof InputError)) throw error;
      refusal ??= error;
    }
    for (const record of waiting)
      (fromRow ?? (({ line }) => skip({ file, line, message: 'It has no query.' })))(record);
    waiting = [];
  }

  return {
    read(record) {
      if (fromRow) fromRow(record);
      else if (waiting.push(record) === FIRST_ROWS) settle();
    },
    finish(format) {
      if (waiting.length > 0) settle();
      if (!reader && refusal) throw refusal;
      return reader ? describeMapping(file, format, { ...reader, others: [] }).map(({ message }) => message) : [];
    },
  };
}
