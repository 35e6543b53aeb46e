import { InputError, type Problem } from '../../core/errors.js';
import { isObject, type JsonObject } from '../../core/json.js';
import type { Query } from '../../core/query.js';
import { suggest } from '../../core/suggest.js';
import { listOf, shorten } from '../../core/words.js';
import { columnNames, type Mapping, mapColumns, mappedValue } from '../../queries/columns.js';
import { literal } from '../../queries/literal.js';
import { keyOf } from '../../queries/names.js';
import { type FileRecord, readRecords } from '../../queries/records.js';
import { rowReader } from '../../queries/rows.js';
import { labelOn, SCALES, type Scale } from './scales.js';

const COLUMNS = {
  human_correct: ['human_correct', 'human', 'human_label', 'human_grade', 'label', 'is_correct', 'correct'],
  answer: ['answer', 'response', 'prediction', 'model_answer', 'output'],
  claim: ['claim'],
  sources: ['sources', 'evidence'],
  passage: ['passage', 'passage_text', 'snippet'],
  url: ['url'],
};
type Own = keyof typeof COLUMNS;
/** Objects that hold the labels of judges that were run elsewhere, by the judge's name. */
const RECORDED_IN = ['judges', 'llm'];
const MOST_PROBLEMS = 50;

export interface LabelledRow {
  line: number;
  query: Query;
  /** The answer, the passage or the claim. */
  text: string;
  /** Where the passage is from. */
  url: string;
  sources: { url: string; text: string }[];
  human: string;
  /** The label of the recorded judge that was asked for; null if it gave none. */
  recorded: string | null;
}

export interface ReadOptions {
  /** Which column holds each field. */
  map?: Record<string, string>;
  /** The name of a judge whose labels are in the file. */
  recorded?: string;
}

/** Each recorded judge's label in a row: those in an object of judges, and any other column. */
function recordedIn(fields: JsonObject, columnsToo: boolean): JsonObject {
  return Object.assign(
    {},
    columnsToo ? fields : {},
    ...RECORDED_IN.map((name) => literal(fields[name])).filter(isObject),
  );
}

function recordedNames(records: FileRecord[], columnsToo = false): string[] {
  return [...new Set(records.flatMap(({ fields }) => Object.keys(recordedIn(fields, columnsToo))))];
}

function findRecorded(file: string, records: FileRecord[], wanted: string): string {
  const all = recordedNames(records, true);
  const found = all.find((name) => name === wanted) ?? all.find((name) => keyOf(name) === keyOf(wanted));
  if (found !== undefined) return found;
  const judges = recordedNames(records);
  throw new InputError({
    file,
    message: `No judge "${wanted}" is recorded here.`,
    fix: suggest(wanted, judges.length > 0 ? judges : all),
  });
}

function scaleOf(file: string, records: FileRecord[], own: Mapping<Own>, recorded: boolean): Scale {
  const columns = `The columns are: ${shorten(columnNames(records).join(', '), 300)}.`;
  if (!own.has('human_correct'))
    throw new InputError({
      file,
      message: `No column holds the human labels. ${columns}`,
      fix: 'Head one "human_correct", or name it with --map human_correct=COLUMN.',
    });
  if (own.has('claim')) return SCALES.claim;
  const graded = records.some(({ fields }) =>
    ['2', '3'].includes(labelOn(SCALES.passage, mappedValue(own, 'human_correct', fields)) ?? ''),
  );
  if (own.has('passage') && (graded || !own.has('answer'))) return SCALES.passage;
  if (own.has('answer')) return SCALES.answer;
  if (recorded) return graded ? SCALES.passage : SCALES.answer;
  const judges = recordedNames(records);
  const fix =
    judges.length > 0
      ? `To score a recorded judge, add --recorded NAME. There are ${listOf(judges)}.`
      : 'Head one "answer", or name it with --map answer=COLUMN.';
  throw new InputError({ file, message: `No column holds an answer, a passage or a claim to judge. ${columns}`, fix });
}

function sourcesIn(value: unknown): LabelledRow['sources'] {
  return [literal(value)].flat().flatMap((source) => {
    const { url = '', text } = isObject(source) ? source : { text: source };
    return typeof text === 'string' && text.trim() !== '' ? { url: String(url), text } : [];
  });
}

/** Reads a file of things that people have labelled. @throws InputError that lists the bad rows. */
export async function readLabelled(
  file: string,
  { map = {}, recorded }: ReadOptions,
): Promise<{ scale: Scale; rows: LabelledRow[] }> {
  const { records, columns, problems } = await readRecords(file, {
    columns: [...Object.values(map), ...Object.values(COLUMNS).flat()],
  });
  if (records.length === 0)
    throw new InputError(
      problems.length > 0 ? problems.slice(0, MOST_PROBLEMS) : { file, message: 'The file holds no rows.' },
    );
  const mapOf = (mine: boolean) =>
    Object.fromEntries(Object.entries(map).filter(([field]) => Object.hasOwn(COLUMNS, field) === mine));
  const own = mapColumns(records, COLUMNS, { file, map: mapOf(true), header: columns });
  const scale = scaleOf(file, records, own, recorded !== undefined);
  const judge = recorded === undefined ? undefined : findRecorded(file, records, recorded);

  // The answer under test must never be taken for a gold answer, so the query is read without these columns.
  const taken = new Set([...own.values()].flat().map(({ name }) => name));
  const queryPart = ({ line, fields }: FileRecord): FileRecord => ({
    line,
    fields: {
      ...(scale.kind === 'claim' ? { q: mappedValue(own, 'claim', fields) } : {}),
      ...Object.fromEntries(Object.entries(fields).filter(([name]) => !taken.has(name))),
    },
  });
  const queries = rowReader(
    file,
    { records: records.map(queryPart), columns: columns.filter((name) => !taken.has(name)) },
    mapOf(false),
  );

  const rows = records.flatMap((record): LabelledRow[] => {
    const { line, fields } = record;
    const faults: Problem[] = [];
    const refuse = (message: string, fix?: string): number => faults.push({ file, line, message, fix });
    const query = queries.read(queryPart(record), faults);
    const given = mappedValue(own, 'human_correct', fields);
    const human = labelOn(scale, given);
    if (human === null || !scale.labels.includes(human))
      refuse(
        given === undefined
          ? 'This row has no human label.'
          : `The human label ${shorten(JSON.stringify(given), 40)} is not understood.`,
        scale.hint,
      );
    const text = mappedValue(own, scale.kind, fields) ?? '';
    if (typeof text === 'object') refuse(`The ${scale.kind} must be text.`);
    const url = String(mappedValue(own, 'url', fields) ?? '');
    const sources = sourcesIn(
      mappedValue(own, 'sources', fields) ?? { url, text: mappedValue(own, 'passage', fields) },
    );
    if (scale.kind === 'claim' && (text === '' || (judge === undefined && sources.length === 0)))
      refuse('This row needs a "claim", and "sources" with their "text".');
    problems.push(...faults);
    if (!query || human === null) return [];
    return [
      {
        line,
        query,
        text: String(text),
        url,
        sources,
        human,
        recorded: judge === undefined ? null : labelOn(scale, recordedIn(fields, true)[judge]),
      },
    ];
  });
  if (problems.length === 0) return { scale, rows };
  const more = problems.length - MOST_PROBLEMS;
  throw new InputError([...problems.slice(0, MOST_PROBLEMS), ...(more > 0 ? [{ message: `…and ${more} more.` }] : [])]);
}
