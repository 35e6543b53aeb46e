// A long run commits on a thread of its own, so that waiting for the disk never delays a request or its timing.
import { parentPort } from 'node:worker_threads';
import Sqlite from 'better-sqlite3';
import { messageOf } from '../core/errors.js';
import type { Statement } from './driver.js';
import { BUSY_TIMEOUT_MS, configure, preparer } from './sqlite-file.js';

/** A path opens the file, statements are committed together, and null closes it. The answer is null, or why it failed. */
export type Task = string | readonly Statement[] | null;

let file: Sqlite.Database | undefined;
let commit: ((statements: readonly Statement[]) => void) | undefined;

function open(path: string): void {
  file = new Sqlite(path, { timeout: BUSY_TIMEOUT_MS, fileMustExist: true });
  configure(file);
  const prepare = preparer(file);
  commit = file.transaction((statements: readonly Statement[]) => {
    for (const { sql, parameters } of statements) prepare(sql).run(parameters);
  }).immediate;
}

parentPort?.on('message', (task: Task) => {
  try {
    if (typeof task === 'string') open(task);
    else if (task === null) file?.close();
    else if (commit) commit(task);
    else throw new Error('the store is not open');
    parentPort?.postMessage(null);
  } catch (error) {
    parentPort?.postMessage(messageOf(error));
  }
});
