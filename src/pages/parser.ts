import pLimit from 'p-limit';
import { codeOf } from '../core/errors.js';
import { NO_CONTENT } from '../core/page.js';
import { Thread } from '../core/thread.js';
import type { Parsed, RawPage } from './content.js';

const LONGEST_MS = 60_000;

/** Parses pages on a thread, one at a time. A page that stalls or exhausts the thread costs only its own text. */
export class PageParser {
  readonly #line = pLimit(1);
  #thread: Thread<RawPage, Parsed> | undefined;

  parse(page: RawPage): Promise<Parsed> {
    return this.#line(async () => {
      this.#thread ??= new Thread('page');
      let stalled = false;
      const timer = setTimeout(() => {
        stalled = true;
        void this.close();
      }, LONGEST_MS);
      try {
        return await this.#thread.ask(page);
      } catch (error) {
        await this.close();
        if (!stalled && codeOf(error) !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
        return { ...NO_CONTENT, unread: 'It is too complex to read.' };
      } finally {
        clearTimeout(timer);
      }
    });
  }

  async close(): Promise<void> {
    const thread = this.#thread;
    this.#thread = undefined;
    await thread?.close();
  }
}
