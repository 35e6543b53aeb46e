import { groupBy } from '../core/collections.js';
import { readDate } from '../core/dates/read.js';
import { InputError, type Problem } from '../core/errors.js';
import type { Hit } from '../core/hit.js';
import { digest, isObject } from '../core/json.js';
import type { Query } from '../core/query.js';
import { listOf } from '../core/words.js';
import { type FileRecord, readRecords } from '../queries/records.js';
import { readText } from '../queries/text.js';
import { textOf } from './hits.js';
import { byTrecId, parseRun } from './trec.js';

/** What a file holds for one query. */
export interface Saved {
  hits: Hit[];
  /** The search had failed, for this reason. */
  error?: string;
}

type SavedFor = (query: Query) => Saved | undefined;

export interface SavedFile {
  savedFor: SavedFor;
  fingerprint: string;
  /** It is a TREC run, which has no text. */
  idsOnly?: boolean;
}

const FIX = 'Write one row for each query: { "query_id": …, "hits": [{ "url": …, "title": …, "text": … }] }.';

function hitOf(item: unknown): Hit | null {
  const fields = isObject(item) ? item : { id: item };
  const id = textOf(fields.id ?? fields.doc_id ?? fields.docid ?? fields._id);
  const url = textOf(fields.url ?? fields.link) || (/^https?:\/\//i.test(id) ? id : id && `doc:${id}`);
  if (!url) return null;
  const text = textOf(fields.text ?? fields.snippet ?? fields.content ?? fields.description);
  return { url, title: textOf(fields.title), text, date: readDate(fields.date), ...(id && { id }) };
}

/** An export holds every provider and repeat. This takes the first pass of the provider with this name. */
function ownRecords(file: string, records: FileRecord[], name: string | undefined): FileRecord[] {
  const first = records.filter(({ fields }) => typeof fields.repeat !== 'number' || fields.repeat <= 1);
  const byProvider = groupBy(first, ({ fields }) => textOf(fields.provider));
  const own = byProvider.size > 1 ? byProvider.get(name ?? '') : first;
  if (own) return own;
  throw new InputError({
    file,
    message: `The file holds the results of several providers: ${listOf([...byProvider.keys()])}.`,
    fix: 'Give this provider one of those names, or split the file.',
  });
}

async function readRows(file: string, name: string | undefined): Promise<SavedFor> {
  const { records, problems } = await readRecords(file, { columns: ['query_id', 'qid', 'id'] });
  const [byId, byText] = [new Map<string, { query: string; saved: Saved }>(), new Map<string, Saved>()];
  const read = ({ fields }: FileRecord): string | undefined => {
    const [id, text] = [textOf(fields.query_id ?? fields.qid ?? fields.id), textOf(fields.query).trim()];
    const error = textOf(isObject(fields.error) ? (fields.error.message ?? 'It failed.') : fields.error);
    const list = fields.hits ?? fields.results ?? (error ? [] : undefined);
    if (!id && !text) return 'This row has no "query_id" and no "query".';
    if (!Array.isArray(list)) return 'This row has no list of "hits".';
    if (fields.state === 'pending' || fields.state === 'skipped') return 'This query was never searched.';
    if (id ? byId.has(id) : byText.has(text)) return `The query "${id || text}" has a row already.`;
    const hits = list.flatMap((item) => hitOf(item) ?? []);
    if (hits.length < list.length) return 'A hit in this row has no "url" and no "id".';
    const saved = { hits, ...(error && { error }) };
    if (id) byId.set(id, { query: text, saved });
    if (text) byText.set(text, saved);
    return undefined;
  };
  const faults = ownRecords(file, records, name).flatMap((record): Problem[] => {
    const message = read(record);
    return message ? [{ file, line: record.line, message, fix: FIX }] : [];
  });
  if (problems.length + faults.length > 0) throw new InputError([...problems, ...faults]);
  // Ids are often row numbers, so one whose row names another question is not trusted.
  return ({ id, query }) => {
    const named = byId.get(id);
    return named && (named.query === '' || named.query === query.trim()) ? named.saved : byText.get(query.trim());
  };
}

/** Reads a TREC run, or rows of results, whichever the file holds. */
export async function readSaved(file: string, name?: string): Promise<SavedFile> {
  const text = await readText(file);
  const fingerprint = digest(text);
  if (/\.(nd)?jsonl?$/i.test(file) || /^\s*[[{]/.test(text))
    return { savedFor: await readRows(file, name), fingerprint };
  const topics = parseRun(file, text);
  const savedFor: SavedFor = ({ id }) => {
    const documents = byTrecId(topics, id);
    return documents && { hits: documents.flatMap((document) => hitOf(document) ?? []) };
  };
  return { savedFor, fingerprint, idsOnly: true };
}
