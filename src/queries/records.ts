import { messageOf, type Problem } from '../core/errors.js';
import { isObject, type JsonObject } from '../core/json.js';
import { readText } from './text.js';

export interface FileRecord {
  line: number;
  fields: JsonObject;
}

/** The rows of a data file, and what was wrong with those that could not be read. */
export async function readRecords(file: string): Promise<{ records: FileRecord[]; problems: Problem[] }> {
  const records: FileRecord[] = [];
  const problems: Problem[] = [];
  const fix = 'Write one JSON object a line.';
  for (const [index, text] of (await readText(file)).split('\n').entries()) {
    if (text.trim() === '') continue;
    const line = index + 1;
    try {
      const fields: unknown = JSON.parse(text);
      if (isObject(fields)) records.push({ line, fields });
      else problems.push({ file, line, message: 'This line is not an object.', fix });
    } catch (error) {
      problems.push({ file, line, message: `This line is not valid JSON (${messageOf(error)}).`, fix });
    }
  }
  return { records, problems };
}
