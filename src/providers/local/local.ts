import { basename, resolve } from 'node:path';
import * as z from 'zod';
import { digest } from '../../core/json.js';
import { Thread } from '../../core/thread.js';
import { jsonOf } from '../../http/classify.js';
import { unreadable } from '../hits.js';
import { defineKind } from '../provider.js';
import type { Done, Task } from './local.worker.js';
import { MODES } from './modes.js';

const stored = z.object({
  results: z.array(
    z.object({ id: z.string(), url: z.string(), title: z.string(), text: z.string(), date: z.string().nullable() }),
  ),
});

/** BM25 over the user's own documents: the keyless baseline. */
export const local = defineKind({
  use: 'local',
  modes: MODES,
  settings: {
    corpus: z.string().describe('A file with rows of id, url, title and text; or a folder of text, Markdown and HTML.'),
  },
  create(spec, { corpus }, { folder }) {
    const mode = z.enum(MODES).parse(spec.mode);
    const endpoint = `local:${basename(corpus)}`;
    let thread: Thread<Task, Done> | undefined;
    return {
      endpoint,
      price: { usdPer1k: 0, source: 'runs on this machine' },
      mayCharge: false,
      async open({ live }) {
        if (!live) return {};
        const { readCorpus } = await import('./corpus.js');
        const documents = await readCorpus(resolve(folder, corpus));
        thread = new Thread('local');
        await thread.ask({ documents, mode });
        return { fingerprint: digest(documents.map((document) => digest(document)).join()) };
      },
      close: async () => thread?.close(),
      search: {
        async send({ text, results }) {
          if (!thread) throw new Error('The corpus is not open.');
          const startedAt = Date.now();
          const { body, latencyMs } = await thread.ask({ query: text, results });
          const request = { method: 'SEARCH', url: endpoint, body: JSON.stringify({ query: text, results, mode }) };
          const reply = { status: 200, headers: { 'content-type': 'application/json' }, body: Buffer.from(body) };
          return { request, startedAt, latencyMs, reply, fault: null };
        },
        read(reply) {
          const { data } = stored.safeParse(jsonOf(reply));
          return data ? { ok: true, hits: data.results } : unreadable('The stored results are damaged.');
        },
      },
    };
  },
});
