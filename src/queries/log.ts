import { describeProblem, InputError, type Problem } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import type { Query } from '../core/query.js';
import { count, listOf } from '../core/words.js';
import { mapColumns, mappedValue } from './columns.js';
import { countReader } from './counts.js';
import { describeMapping, sameType } from './load.js';
import { FIELDS, type QueryField } from './names.js';
import { eachRecord, type FileRecord } from './records.js';
import { derivedId, type RowReader, rowReader } from './rows.js';
import { newSearches } from './sightings.js';
import { isTrace, toolCalls } from './traces.js';

/** The columns are worked out from this many rows. */
const FIRST_ROWS = 2000;
const COUNT_NAMES = { count: ['count', 'frequency', 'freq', 'searches', 'occurrences', 'impressions', 'volume'] };
/** In a log, these are what the agent said or visited, not what is right. */
const NOT_CRITERIA = /^(answer|final_?answer|target|urls?|links?|sources?)$/i;

const RECORD_ARGUMENTS = "Tracers often leave out or hide a tool's arguments unless they are told to record content.";

export interface LogOptions {
  map?: Record<string, string>;
  /** In traces, the tools whose calls are searches. By default they are known by their names. */
  tools?: string[];
}

export interface LogEntry {
  query: string;
  type: string;
  /** How many searches the row stands for. */
  weight: number;
  /** The entry as a row of a query set. */
  row(): Query;
}

/** Streams the searches in a log or in traces. Unusable rows are skipped. Returns what the user should know. */
export async function eachSearch(
  file: string,
  { map = {}, tools }: LogOptions,
  take: (entry: LogEntry) => void,
): Promise<string[]> {
  const { count: countColumn, ...fieldMap } = map;
  const notes = new Set<string>();
  const [searchTools, otherTools] = [new Set<string>(), new Set<string>()];
  const skipped: { rows: number; first?: Problem } = { rows: 0 };
  const skip = (problem: Problem): void => {
    skipped.rows++;
    skipped.first ??= problem;
  };
  const offer = (line: number, { query, ...rest }: Omit<LogEntry, 'query'> & { query: unknown }): void => {
    const text = typeof query === 'string' || typeof query === 'number' ? String(query).trim() : '';
    if (text === '') skip({ file, line, message: 'It has no query.' });
    else if (Buffer.byteLength(text) > LIMITS.queryBytes)
      skip({ file, line, message: 'Its query is longer than 32 KB.' });
    else if (!(rest.weight >= 0)) skip({ file, line, message: 'Its count is not a number.' });
    else if (rest.weight > 0) take({ query: text, ...rest });
  };

  const isNew = newSearches();
  function fromTrace({ line, fields }: FileRecord): void {
    for (const call of toolCalls(fields)) {
      const { tool, isSearch, queries } = call;
      const isWanted = tools ? tools.includes(tool) : isSearch;
      (isWanted ? searchTools : otherTools).add(tool);
      if (!isWanted) continue;
      if (queries.length === 0)
        skip({ file, line, message: `A call of ${tool} shows no query.`, fix: RECORD_ARGUMENTS });
      for (const query of queries.filter((text) => isNew(call, text)))
        offer(line, { query, type: '', weight: 1, row: () => ({ id: derivedId(query.trim()), query: query.trim() }) });
    }
  }

  let reader: RowReader | undefined;
  function rowsLike(records: FileRecord[]): (record: FileRecord) => void {
    const own = rowReader(file, { records, columns: [] }, fieldMap, (field: QueryField, column) => {
      const isLogged = field !== 'query' && NOT_CRITERIA.test(column);
      if (isLogged && field === 'answers')
        notes.add(`"${column}" may be the agent's own answer, and was left out. --map answers=${column} keeps it.`);
      return isLogged || field === 'id';
    });
    reader = own;
    const counts = mapColumns(records, COUNT_NAMES, { file, map: countColumn ? { count: countColumn } : {} });
    for (const { name } of counts.get('count') ?? [])
      notes.add(`"${name}" was read as the number of times a query was asked.`);
    const countIn = ({ fields }: FileRecord): unknown => mappedValue(counts, 'count', fields) ?? 1;
    const weightOf = countReader(records.map(countIn));
    return (record) => {
      const { line, fields } = record;
      const query = mappedValue(own.mapping, 'query', fields);
      const row = (): Query => {
        const read = own.read(record, []) ?? { query: String(query).trim() };
        const kept = Object.entries(read).filter(([name]) => FIELDS.some((field) => field === name));
        return { id: derivedId(read.query), query: read.query, ...Object.fromEntries(kept) };
      };
      offer(line, {
        query,
        type: sameType(String(mappedValue(own.mapping, 'type', fields) ?? '').trim()),
        weight: weightOf(countIn(record)),
        row,
      });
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

  const onRecord = (record: FileRecord): void => {
    if (fromRow) fromRow(record);
    else if (isTrace(record.fields)) fromTrace(record);
    else if (waiting.push(record) === FIRST_ROWS) settle();
  };
  const facts = await eachRecord(file, { columns: Object.values(map), limited: false }, onRecord, skip);
  if (waiting.length > 0) settle();
  if (searchTools.size === 0 && otherTools.size > 0) {
    const message = `The traces hold no call of a search tool. Their tools are ${listOf([...otherTools].slice(0, 30))}.`;
    throw new InputError({ file, message, fix: 'Name one with --tool.' });
  }
  if (!reader && searchTools.size === 0 && refusal) throw refusal;
  if (searchTools.size > 0)
    notes.add(`Read the calls of ${listOf([...searchTools].slice(0, 30))} from OpenTelemetry traces.`);
  if (otherTools.size > 0)
    notes.add(`Not taken for searches: ${listOf([...otherTools].slice(0, 30))}. --tool chooses.`);
  if (skipped.first) notes.add(`Skipped ${count(skipped.rows, 'row')}. The first is ${describeProblem(skipped.first)}`);
  const mapping = reader ? describeMapping(file, facts.format, { ...reader, others: [] }) : [];
  return [...mapping.map(({ message }) => message), ...facts.notes, ...notes];
}
