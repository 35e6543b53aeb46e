// The index lives on a thread of its own, so that a slow search never delays the timing of another provider's reply.
import { parentPort } from 'node:worker_threads';
import type { Document } from './corpus.js';
import { buildEngine } from './engine.js';
import type { Mode } from './modes.js';

export type Task = { documents: Document[]; mode: Mode } | { query: string; results: number };
export interface Done {
  body: string;
  latencyMs: number;
}

let search = buildEngine([], 'stemmed');

parentPort?.on('message', (task: Task) => {
  const start = performance.now();
  if ('documents' in task) search = buildEngine(task.documents, task.mode);
  const body = 'query' in task ? JSON.stringify({ results: search(task.query, task.results) }) : '';
  parentPort?.postMessage({ body, latencyMs: performance.now() - start } satisfies Done);
});
