import { describeProblem, InputError, type Problem } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import { count } from '../core/words.js';
import { readCell } from './cells.js';
import { logFilter } from './log-filter.js';
import type { LogEntry, LogOptions, LogReading } from './log-reading.js';
import { tableReader } from './log-rows.js';
import { questionReader, searchReader } from './log-traces.js';
import { eachRecord, type FileRecord } from './records.js';
import { masked } from './sensitive.js';
import { isOtlp, spansIn } from './spans.js';

function refuseIdleFlags(
  file: string,
  { map = {}, tools, take }: LogOptions,
  seen: Set<'spans' | 'rows' | 'runs'>,
): void {
  const refuse = (message: string, fix: string): never => {
    throw new InputError({ file, message, fix });
  };
  const idle = Object.keys(map).find((field) => field !== 'type');
  if (seen.has('spans') && idle)
    refuse(`--map ${idle} does not apply to these traces.`, 'Use --tool, --take or --where.');
  if (seen.has('runs') && take) refuse('--map query and --take both say where the query is.', 'Leave out one.');
  if (seen.has('rows') && seen.size === 1 && (tools || take))
    refuse(
      `--${tools ? 'tool' : 'take'} applies to traces of OpenTelemetry, LangSmith or Langfuse, and this file is a plain log.`,
      'Choose rows with --where COLUMN=VALUE, and the text with --map query=COLUMN.',
    );
}

/** Streams the searches in a log or in traces. Unusable rows are skipped. Returns what the user should know. */
export async function eachSearch(file: string, options: LogOptions, use: (entry: LogEntry) => void): Promise<string[]> {
  const { map = {}, tools, take, where = [], mask } = options;
  if (tools && take === 'question')
    throw new InputError('--tool chooses searches, so it does not go with --take question.');
  const filter = logFilter(file, where);
  const skipped: { rows: number; first?: Problem } = { rows: 0 };
  const reading: LogReading = {
    file,
    notes: new Set(),
    keeps: filter.keeps,
    skip(problem) {
      skipped.rows++;
      skipped.first ??= problem;
    },
    offer(line, { query, ...rest }) {
      const text = typeof query === 'string' || typeof query === 'number' ? readCell(query) : '';
      const skip = (message: string): void => reading.skip({ file, line, message });
      if (text === '') skip('It has no query.');
      else if (Buffer.byteLength(text) > LIMITS.queryBytes) skip('Its query is longer than 32 KB.');
      else if (!(rest.count >= 0 && rest.count < 1e15)) skip('Its count is not a number.');
      else if (rest.count > 0) use({ query: mask ? masked(text) : text, ...rest });
    },
  };
  const [table, traces] = [
    tableReader(reading, options),
    (take === 'question' ? questionReader : searchReader)(reading, options),
  ];
  const seen = new Set<'spans' | 'rows' | 'runs'>();
  const onRecord = (record: FileRecord): void => {
    const spans = spansIn(record.fields);
    // With --map query, a tracer's runs are rows like any other.
    const kind = spans.length === 0 ? 'rows' : map.query && !isOtlp(record.fields) ? 'runs' : 'spans';
    seen.add(kind);
    if (kind === 'spans') for (const span of spans) traces.read(record.line, span);
    else if (kind === 'runs' && tools?.includes(spans[0]?.name ?? '') === false) return;
    else if (!seen.has('spans')) table.read(record);
  };
  const facts = await eachRecord(file, { columns: Object.values(map), limited: false }, onRecord, reading.skip);
  refuseIdleFlags(file, options, seen);
  if (seen.has('spans') && !traces.finish() && !take) return eachSearch(file, { ...options, take: 'question' }, use);
  const mapping = seen.has('spans') ? [] : table.finish(facts.format);
  filter.finish();
  if (skipped.first)
    reading.notes.add(`Skipped ${count(skipped.rows, 'row')}. The first is ${describeProblem(skipped.first)}`);
  return [...mapping, ...facts.notes, ...reading.notes];
}
