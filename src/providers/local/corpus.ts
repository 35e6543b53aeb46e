import { readdir, stat } from 'node:fs/promises';
import { basename, join, sep } from 'node:path';
import { fileError, InputError } from '../../core/errors.js';
import type { Hit } from '../../core/hit.js';
import { htmlToText } from '../../pages/markup.js';
import { readRecords } from '../../queries/records.js';
import { readText } from '../../queries/text.js';
import { readDate } from '../dates.js';
import { textOf } from '../hits.js';

/** A whole document has the fields of a hit. */
export type Document = Hit & { id: string };

async function readRows(file: string): Promise<Document[]> {
  const { records, problems } = await readRecords(file);
  const documents = records.map(({ line, fields }): Document => {
    const [title, text] = [
      textOf(fields.title),
      textOf(fields.text ?? fields.contents ?? fields.content ?? fields.body),
    ];
    if (!text && (!title || !('text' in fields))) {
      problems.push({ file, line, message: 'This document has no "text".', fix: 'Rows have id, url, title and text.' });
    }
    const id = textOf(fields.id ?? fields._id) || textOf(fields.url) || `row-${line}`;
    return { id, url: textOf(fields.url) || `corpus:${id}`, title, text, date: readDate(fields.date) };
  });
  if (problems.length > 0) throw new InputError(problems);
  return documents;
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
  const found = await stat(path).catch((error: unknown) => {
    throw fileError(path, error);
  });
  const documents = found.isDirectory() ? await readFolder(path) : await readRows(path);
  if (documents.length > 0) return documents;
  throw new InputError({
    file: path,
    message: 'The corpus holds no documents.',
    fix: 'Name a JSONL file, or a folder with .txt, .md or .html files.',
  });
}
