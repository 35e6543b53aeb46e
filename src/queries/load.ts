import { basename } from 'node:path';
import { z } from 'zod';
import { InputError } from '../core/errors.js';
import { canonicalJson, digest } from '../core/json.js';
import { LIMITS } from '../core/limits.js';
import type { Query, QuerySet } from '../core/query.js';
import type { Warning } from '../core/run.js';
import { suggest } from '../core/suggest.js';
import { readRecords } from './records.js';

const text = z.union([z.string(), z.number().transform(String)]);
const list = z.union([z.array(text), text.transform((one) => [one])]);
const flag = z.boolean().optional();

const row = z.looseObject({
  id: text.refine((id) => !/\p{Cc}/u.test(id), 'it holds a control character').optional(),
  query: z
    .string()
    .refine((query) => query.trim() !== '', 'it is blank')
    .refine((query) => Buffer.byteLength(query) <= LIMITS.queryBytes, 'it is longer than 32 KB'),
  type: text.optional(),
  answers: list.optional(),
  correct_looks_like: z.string().optional(),
  answer_must_contain: list.optional(),
  acceptable_sources: z.union([z.array(z.string()), z.string()]).optional(),
  expires: z.iso.date().optional(),
  recency_aware: flag,
  time_sensitive: flag,
  unanswerable: flag,
  hard: flag,
  tuning: flag,
});

export interface LoadedSet {
  set: QuerySet;
  /** What the user should know about how the file was read. */
  warnings: Warning[];
}

/** @throws InputError that lists every bad row. */
export async function loadQuerySet(file: string, _options: { map?: Record<string, string> } = {}): Promise<LoadedSet> {
  const { records, problems } = await readRecords(file);
  const lines = new Map<string, number>();
  const queries: Query[] = [];
  for (const { line, fields } of records) {
    if (!('query' in fields)) {
      problems.push({
        file,
        line,
        message: 'This row has no "query".',
        fix: suggest(Object.keys(fields)[0] ?? '', ['query']),
      });
      continue;
    }
    const parsed = row.safeParse(Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null)));
    if (!parsed.success) {
      for (const { path, message } of parsed.error.issues) {
        problems.push({
          file,
          line,
          message: `Cannot use "${path.join('.')}": ${message}.`,
          fix: 'Correct it or remove the row.',
        });
      }
      continue;
    }
    const id = parsed.data.id || `q-${digest(parsed.data.query, 16)}`;
    const first = lines.get(id);
    if (first)
      problems.push({
        file,
        line,
        message: `The id "${id}" is also on line ${first}.`,
        fix: 'Give each row its own id.',
      });
    lines.set(id, first ?? line);
    queries.push({ ...parsed.data, id });
  }
  if (problems.length > 0) throw new InputError(problems.sort((a, b) => (a.line ?? 0) - (b.line ?? 0)));
  if (queries.length === 0)
    throw new InputError({ file, message: 'The file holds no queries.', fix: 'Add a row with a "query".' });
  const version = digest(queries.map(canonicalJson).sort().join('\n'), 16);
  return { set: { version, source: basename(file), queries }, warnings: [] };
}
