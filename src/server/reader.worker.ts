import { on } from 'node:events';
import { parentPort } from 'node:worker_threads';
import type { Decision } from '../config/decision.js';
import { openStore } from '../store/store.js';
import { storeApi } from './api.js';
import type { Log } from './log.js';
import { Snapshots } from './snapshots.js';

/** A request of the API. Null asks the thread to close its store. */
export type Task = {
  store: string;
  decision: Decision;
  url: string;
  method: string;
  type: string;
  body?: ArrayBuffer;
} | null;

export interface Done {
  status: number;
  headers: Record<string, string>;
  body: ArrayBuffer;
  /** What the server is to log. */
  logged: Parameters<Log>[];
}

let snapshots: Snapshots | undefined;

async function answer({ store, decision, url, method, type, body }: NonNullable<Task>): Promise<Done> {
  const logged: Done['logged'] = [];
  const open = async (): Promise<Snapshots> =>
    (snapshots ??= new Snapshots(await openStore(store, { create: false }), decision));
  const api = storeApi(open, (...entry) => logged.push(entry));
  const reply = await api.request(url, { method, body, headers: { 'content-type': type } });
  return { status: reply.status, headers: Object.fromEntries(reply.headers), body: await reply.arrayBuffer(), logged };
}

if (parentPort) {
  const tasks: AsyncIterable<Task[]> = on(parentPort, 'message');
  for await (const [task] of tasks) parentPort.postMessage(await (task ? answer(task) : snapshots?.store.close()));
}
