import { NO_CONTENT, type PageContent } from '../core/page.js';
import { decodePage } from './charset.js';
import type { DateContext } from './dates/published.js';
import { readHtml } from './html.js';

export interface RawPage extends DateContext {
  body: Uint8Array;
  /** The Content-Type header, or '' where there is none. */
  contentType: string;
}

export interface Parsed extends PageContent {
  /** Why its text could not be read. */
  unread?: string;
}

async function readPdf(body: Buffer): Promise<PageContent> {
  const { extractText, getDocumentProxy, getMeta } = await import('unpdf');
  const pdf = await getDocumentProxy(new Uint8Array(body), { verbosity: 0 });
  try {
    const [{ text }, { info }] = await Promise.all([extractText(pdf), getMeta(pdf)]);
    const title = typeof info.Title === 'string' ? info.Title.trim() : '';
    return { title, text: text.join('\n\n').trim(), published: null };
  } finally {
    await pdf.loadingTask.destroy();
  }
}

/** Reads HTML, PDF or plain text. The bytes count for more than the header, which is often wrong. */
export async function readContent({ body: bytes, contentType, ...context }: RawPage): Promise<Parsed> {
  const body = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  if (/^[^<]*%PDF-\d/.test(body.toString('latin1', 0, 1024))) return readPdf(body);
  const binary = { ...NO_CONTENT, unread: 'It is not HTML, PDF or text.' };
  if (/^(image|audio|video|font)\//i.test(contentType)) return binary;
  const text = decodePage(body, contentType);
  const start = text.slice(0, 4096);
  const tagged = /^\s*</.test(start) || /<(!doctype html|html|body|p|div)[\s>]/i.test(start);
  if (/html/i.test(contentType) || (tagged && !/^text\/(plain|markdown)/i.test(contentType)))
    return readHtml(text.replaceAll('\0', ''), context);
  return start.includes('\0') ? binary : { ...NO_CONTENT, text: text.replace(/\r\n?/g, '\n').trim() };
}
