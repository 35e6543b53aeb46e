import { basename } from 'node:path';
import * as z from 'zod';
import { InputError } from '../core/errors.js';
import { jsonOf } from '../http/classify.js';
import { unreadable } from './hits.js';
import type { Provider } from './provider.js';
import type { SavedFile } from './saved-results-file.js';

const stored = z.object({
  hits: z.array(
    z.object({
      url: z.string(),
      title: z.string(),
      text: z.string(),
      date: z.string().nullable(),
      id: z.string().optional(),
    }),
  ),
  error: z.string().optional(),
  ids_only: z.boolean().optional(),
});

/** Results that were collected elsewhere. They are copied into the store, so a rescore needs no file. */
export function savedResults(path: string, name?: string): Provider {
  const endpoint = `file:${basename(path)}`;
  let file: SavedFile | undefined;
  return {
    endpoint,
    price: null,
    mayCharge: false,
    caveats: [
      'These results were collected elsewhere, so their speed is unknown. A query that the file lacks is empty.',
    ],
    async open({ queries, live }) {
      if (!live) return {};
      const { readSaved } = await import('./saved-results-file.js');
      file = await readSaved(path, name);
      if (queries.some(file.savedFor)) return { fingerprint: file.fingerprint };
      throw new InputError({
        file: path,
        message: `The file has results for none of the queries, such as "${queries[0]?.id}".`,
        fix: "Its topics must be the queries' ids.",
      });
    },
    search: {
      untimed: true,
      async send({ row, results }) {
        if (!file) throw new Error('The saved results are not open.');
        const { hits = [], error } = file.savedFor(row) ?? {};
        const body = Buffer.from(JSON.stringify({ hits: hits.slice(0, results), error, ids_only: file.idsOnly }));
        const request = { method: 'READ', url: endpoint, body: JSON.stringify({ query_id: row.id, results }) };
        const reply = { status: 200, headers: { 'content-type': 'application/json' }, body };
        return { request, startedAt: Date.now(), latencyMs: 0, reply, fault: null };
      },
      read(reply) {
        const { data } = stored.safeParse(jsonOf(reply));
        if (!data) return unreadable('The stored results are damaged.');
        if (data.error === undefined) return { ok: true, hits: data.hits, idsOnly: data.ids_only };
        return { ok: false, failure: { kind: 'refused', message: `The saved search had failed: ${data.error}` } };
      },
    },
  };
}
