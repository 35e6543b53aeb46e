import { readFile, stat } from 'node:fs/promises';
import type { Config } from '../../config/config.js';
import { InputError, onFile } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import type { Page } from '../../core/page.js';
import { PageParser } from '../../pages/parser.js';
import { replyStanding } from '../../pages/status.js';
import { withStore } from '../../store/store.js';
import type { Controls } from '../controls.js';
import { holdOf } from '../controls.js';
import { withToolSession } from '../tool-session.js';
import { readPage } from './pages.js';

function requireHttp(url: string): void {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw new InputError(`"${url}" is not an http(s) address. Write it in full, such as https://example.com/news.`);
}

/** Fetches one page as a run would. The exchange is kept if there is a store, and none is made for it. */
export async function fetchPage(
  config: Config,
  url: string,
  options: Pick<Controls, 'signal' | 'onWarning'>,
): Promise<Page> {
  requireHttp(url);
  const setup = { config, queries: [], providers: [], live: true };
  return withStore(config.store, { create: false }, (store) =>
    withToolSession(store, setup, options, (session) =>
      readPage(session, url).catch((error: unknown) => {
        const { reason, message } = holdOf(error);
        options.onWarning?.({ code: reason, message });
        return readPage(session, url, { lookUp: false });
      }),
    ),
  );
}

async function bytesOf(file: string): Promise<Buffer> {
  if ((await onFile(file, stat(file))).size > LIMITS.responseBytes)
    throw new InputError({ file, message: `The page is larger than ${LIMITS.responseBytes / 2 ** 20} MB.` });
  return onFile(file, readFile(file));
}

/** Reads a saved page. `url` is where it came from, which can hold its date. */
export async function readSavedPage(file: string, url?: string): Promise<Page> {
  if (url !== undefined) requireHttp(url);
  const body = await bytesOf(file);
  if (body.length === 0) throw new InputError({ file, message: 'The file is empty.' });
  const contentType = /\.x?html?$/i.test(file) ? 'text/html' : /\.(txt|md)$/i.test(file) ? 'text/plain' : '';
  const parser = new PageParser();
  const { unread, ...content } = await parser
    .parse({ body, contentType, url, fetchedAt: Date.now() })
    .finally(() => parser.close());
  if (unread) throw new InputError({ file, message: unread });
  const { status, reason } = replyStanding(file, { status: 200, headers: {}, body }, content);
  const place = { url: url ?? file, finalUrl: url ?? file, httpStatus: null };
  return { ...place, status, reason: status === 'live' ? 'Read from a file.' : reason, ...content };
}
