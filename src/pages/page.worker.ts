// Pages are parsed on a thread of their own, so that a heavy one never delays the timing of a provider's reply.
import { constants, setPriority } from 'node:os';
import { parentPort } from 'node:worker_threads';
import { messageOf } from '../core/errors.js';
import { NO_CONTENT } from '../core/page.js';
import { type Parsed, type RawPage, readContent } from './content.js';

// On Linux a priority belongs to the thread, so parsing gives way to the timing of requests when cores are few.
if (process.platform === 'linux') setPriority(constants.priority.PRIORITY_LOW);

parentPort?.on('message', async (page: RawPage) => {
  const parsed = await readContent(page).catch(
    (error): Parsed => ({ ...NO_CONTENT, unread: `Its text could not be read: ${messageOf(error)}` }),
  );
  parentPort?.postMessage(parsed);
});
