import { readdir, stat } from 'node:fs/promises';
import { basename, join, parse } from 'node:path';
import { InputError, onFile } from '../../core/errors.js';
import { digest, isObject, type JsonObject } from '../../core/json.js';
import type { Query } from '../../core/query.js';
import { count } from '../../core/words.js';
import { jsonOf } from '../../http/classify.js';
import { unreadable } from '../hits.js';
import { jsonReply, timedAttempt } from '../in-process.js';
import type { Provider } from '../provider.js';
import { isReportFile, readReportFile, readReportRows } from './saved-file.js';
import { draftIn } from './saved-reply.js';
import { textAt } from './vendor.js';

const firstOf = (row: JsonObject, names: string[]): string =>
  names.map((name) => textAt(row, name).trim()).find(Boolean) ?? '';
const idOf = (row: JsonObject): string => firstOf(row, ['query_id', 'id']);
const questionOf = (row: JsonObject): string => firstOf(row, ['query', 'question', 'prompt']);

/** Each query's saved report, by the query's id. */
async function reportsFor(path: string, queries: Query[]): Promise<Map<string, JsonObject>> {
  const stats = await onFile(path, stat(path));
  const reports = new Map<string, JsonObject>();
  if (stats.isDirectory()) {
    const ids = new Set(queries.map(({ id }) => id));
    for (const file of (await readdir(path)).filter(isReportFile).sort())
      if (ids.has(parse(file).name)) reports.set(parse(file).name, await readReportFile(join(path, file)));
    return reports;
  }
  if (isReportFile(path) && !/\.json$/i.test(path)) {
    const query = queries.length === 1 ? queries[0] : queries.find(({ id }) => id === parse(path).name);
    return query ? reports.set(query.id, await readReportFile(path)) : reports;
  }
  const rows = await readReportRows(path);
  const byId = new Map(rows.map((row) => [idOf(row), row]));
  const byText = new Map(rows.map((row) => [questionOf(row), row]));
  for (const { id, query } of queries) {
    // Ids are often row numbers, so the text goes first. The id decides between rows with the same text.
    const named = byId.get(id);
    const row = named && questionOf(named) === query.trim() ? named : (byText.get(query.trim()) ?? named);
    if (row) reports.set(id, row);
  }
  return reports;
}

/** Reports that were written elsewhere: a folder with a file for each query, or a file with a row for each. */
export function savedReports(path: string): Provider {
  let reports = new Map<string, JsonObject>();
  const caveats = ['Its reports were saved earlier, so their time is unknown and their links have had longer to die.'];
  return {
    endpoint: basename(path),
    price: null,
    mayCharge: false,
    caveats,
    async open({ queries, live }) {
      if (!live) return {};
      reports = await reportsFor(path, queries);
      if (reports.size === 0) {
        throw new InputError({
          file: path,
          message: 'No saved report belongs to any of the queries.',
          fix: `Name each file after its query's id, as in ${queries[0]?.id}.md, or give each row a query_id.`,
        });
      }
      const missing = queries.length - reports.size;
      if (missing > 0)
        caveats.push(`It has no report for ${count(missing, 'query', 'queries')}; each counts as an error.`);
      return { fingerprint: digest(Object.fromEntries(reports)) };
    },
    research: {
      usd: 0,
      worstUsd: 0,
      saved: true,
      send(request, outlet) {
        const id = request.kind === 'submit' ? request.query.id : request.id;
        const sent = { method: 'READ', url: `file:${basename(path)}#${id}` };
        return timedAttempt(sent, outlet, async () => jsonReply(200, reports.get(id) ?? null));
      },
      read(reply) {
        const body = jsonOf(reply);
        const draft = isObject(body) ? draftIn(body) : undefined;
        if (!draft) return unreadable('No report was saved for this query.');
        const usd = textAt(body, 'cost_usd').match(/^\s*\$?(\d+|\d*\.\d+)\s*$/)?.[1];
        return { ok: true, state: { status: 'done', draft }, cost: { listUsd: usd ? Number(usd) : null } };
      },
    },
  };
}
