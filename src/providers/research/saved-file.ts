import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { InputError, messageOf, onFile } from '../../core/errors.js';
import { isObject, type JsonObject } from '../../core/json.js';
import { LIMITS } from '../../core/limits.js';
import { draftIn } from './saved-reply.js';

const NO_REPORT = {
  message: 'There is no finished report here.',
  fix: 'Put its text under "report", or save the vendor\'s whole last reply.',
};

export const isReportFile = (file: string): boolean => /\.(md|markdown|txt|html?|json)$/i.test(file);

async function textOf(file: string): Promise<string> {
  const { size } = await onFile(file, stat(file));
  if (size > LIMITS.responseBytes) throw new InputError({ file, message: 'The file is larger than 20 MB.' });
  const text = await (await import('../../queries/text.js')).readText(file);
  if (text.trim() === '') throw new InputError({ file, message: 'The file is empty.' });
  return text;
}

function objectIn(file: string, text: string): JsonObject {
  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch (error) {
    throw new InputError({ file, message: `This is not valid JSON (${messageOf(error)}).` });
  }
  if (!isObject(body) || !draftIn(body)) throw new InputError({ file, ...NO_REPORT });
  return body;
}

/** The addresses in a list of sources, with the numbers that they have there. */
function sourcesIn(file: string, list: string): JsonObject[] {
  const lines = [...list.matchAll(/^\W{0,5}(\d{1,4}(?=\D))?.*?(https?:\/\/[^\s<>\]]+)/gm)];
  const numbered = lines.filter(([, marker]) => marker);
  if (lines.length === 0) throw new InputError({ file, message: 'This list of sources holds no address.' });
  return (numbered.length * 2 > lines.length ? numbered : lines).map(([, marker, url = '']) => ({
    marker,
    url: url.includes('(') ? url : url.replace(/(?<![).,])[).,]+$/, ''),
  }));
}

/**
 * One saved report. Its numbered sources may be in a file of their own: the one named, or else
 * NAME.citations.md beside it.
 */
export async function readReportFile(file: string, sourceFile?: string): Promise<JsonObject> {
  if (/\.(pdf|docx?|odt|rtf)$/i.test(file))
    throw new InputError({ file, message: 'This format cannot be read.', fix: 'Export it as Markdown or HTML.' });
  const text = await textOf(file);
  if (/\.json$/i.test(file)) return objectIn(file, text);
  const report = /\.html?$/i.test(file) ? (await import('./saved-html.js')).htmlToMarkdown(text) : text;
  const beside = [file.replace(/(\.\w+)?$/, '.citations.md'), `${file}.citations.md`].find(existsSync);
  const list = sourceFile ?? beside;
  return list === undefined ? { report } : { report, sources: sourcesIn(list, await textOf(list)) };
}

/** The rows of a file that holds many reports. */
export async function readReportRows(file: string): Promise<JsonObject[]> {
  const { records, problems } = await (await import('../../queries/records.js')).readRecords(file);
  for (const { line, fields } of records) if (!draftIn(fields)) problems.push({ file, line, ...NO_REPORT });
  if (problems.length > 0) throw new InputError(problems);
  return records.map(({ fields }) => fields);
}
