import { readdir, stat } from 'node:fs/promises';
import { basename, join, sep } from 'node:path';
import { daysOfCell, isDayFirst, readDate } from '../../core/dates/read.js';
import { InputError, onFile } from '../../core/errors.js';
import type { Hit } from '../../core/hit.js';
import { htmlToText } from '../../pages/markup.js';
import { readCell } from '../../queries/cells.js';
import { mapColumns, mappedValue } from '../../queries/columns.js';
import { readRecords } from '../../queries/records.js';
import { readText } from '../../queries/text.js';
import { textOf } from '../hits.js';

/** A whole document has the fields of a hit. */
export type Document = Hit & { id: string };

const COLUMNS = {
  id: ['id', '_id', 'doc_id', 'document_id', 'corpus_id', 'passage_id'],
  url: ['url', 'link'],
  title: ['title'],
  text: ['text', 'contents', 'content', 'body', 'passage'],
  date: ['date', 'published', 'published_at'],
};

async function readRows(file: string): Promise<Document[]> {
  const { records, problems, columns } = await readRecords(file);
  const mapping = mapColumns(records, COLUMNS, { file, header: columns });
  const lines = new Map<string, number>();
  const dayFirst = isDayFirst(records.map(({ fields }) => mappedValue(mapping, 'date', fields)));
  const documents = records.map(({ line, fields }): Document => {
    const cell = (field: keyof typeof COLUMNS): string => textOf(mappedValue(mapping, field, fields));
    const [title, text, url] = [readCell(cell('title')), readCell(cell('text')), cell('url').trim()];
    if (!text && (!title || !mapping.has('text'))) {
      problems.push({ file, line, message: 'This document has no "text".', fix: 'Rows have id, url, title and text.' });
    }
    const own = cell('id').trim();
    const first = lines.get(own);
    if (first !== undefined)
      problems.push({
        file,
        line,
        message: `The id "${own}" is also on line ${first}.`,
        fix: 'Give each document its own id.',
      });
    else if (own) lines.set(own, line);
    const id = own || url || `row-${line}`;
    return { id, url: url || `corpus:${id}`, title, text, date: dateOf(cell('date'), dayFirst) };
  });
  if (problems.length > 0) throw new InputError(problems.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)));
  return documents;
}

/** A date that is unreadable or ambiguous is unknown. */
function dateOf(text: string, dayFirst: boolean | undefined): string | null {
  if (text === '' || /^\d{4}(-|$)/.test(text)) return readDate(text);
  const [day = null, other] = daysOfCell(text, dayFirst);
  return other ? null : day;
}

function titleAndText(name: string, content: string): { title: string; text: string } {
  if (/\.html?$/i.test(name)) return htmlToText(content);
  if (/\.txt$/i.test(name)) return { title: '', text: content };
  const [frontMatter = ''] = content.match(/^---\r?\n.*?\n---\r?\n/s) ?? [];
  const title = frontMatter.match(/^title: *["']?(.*?)["']?\r?$/m) ?? content.match(/^# +(.*)/m);
  return { title: title?.[1]?.trim() ?? '', text: content.slice(frontMatter.length) };
}

async function readFolder(folder: string): Promise<Document[]> {
  const documents: Document[] = [];
  for (const name of (await readdir(folder, { recursive: true })).sort()) {
    const id = name.split(sep).join('/');
    if (!/\.(txt|md|markdown|mdx|html?)$/i.test(id) || /(^|\/)(\.|node_modules\/)/.test(id)) continue;
    if (!(await stat(join(folder, name))).isFile()) continue;
    const { title, text } = titleAndText(name, await readText(join(folder, name)));
    documents.push({ id, url: `corpus:${id}`, title: title || basename(name).replace(/\.\w+$/, ''), text, date: null });
  }
  return documents;
}

/** The documents of a data file, or of a folder of text, Markdown and HTML. */
export async function readCorpus(path: string): Promise<Document[]> {
  const found = await onFile(path, stat(path));
  const documents = found.isDirectory() ? await readFolder(path) : await readRows(path);
  if (documents.length > 0) return documents;
  throw new InputError({
    file: path,
    message: 'The corpus holds no documents.',
    fix: 'Name a JSONL file, or a folder with .txt, .md or .html files.',
  });
}
