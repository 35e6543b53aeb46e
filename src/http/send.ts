import type { Dispatcher } from 'undici';
import type { Attempt, SentRequest } from '../core/exchange.js';
import { LIMITS } from '../core/limits.js';
import { VERSION } from '../core/package.js';
import { decompress, TransferError, transfer } from './transfer.js';

export interface SendOptions {
  /** For the whole attempt: connecting, redirects and the body. */
  timeoutMs: number;
  /** Abandons the attempt; `send` then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Runs before every hop, and refuses it by throwing a TransferError. */
  checkUrl?: (url: URL) => void | Promise<void>;
}

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const PUBLIC_HEADERS = new Set(['accept', 'accept-encoding', 'accept-language', 'user-agent']);
const USER_AGENT = `searchproof/${VERSION}`;

function withDefaults(request: SentRequest): SentRequest {
  const headers: Record<string, string> = { 'user-agent': USER_AGENT, 'accept-encoding': 'gzip, br' };
  for (const [name, value] of Object.entries(request.headers ?? {})) headers[name.toLowerCase()] = value;
  if (request.url.includes('@')) {
    const { username, password } = new URL(request.url);
    const credentials = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64');
    if (username || password) headers.authorization ??= `Basic ${credentials}`;
  }
  return { ...request, headers };
}

/** The request that a redirect asks for. Another origin gets no header or body that could hold a key. */
function redirected(request: SentRequest, status: number, location: string): SentRequest {
  const target = URL.canParse(location, request.url) ? new URL(location, request.url) : null;
  if (!target || !/^https?:$/.test(target.protocol)) {
    throw new TransferError({
      kind: 'refused',
      message: `Redirected to ${location}, which is not an http(s) address.`,
    });
  }
  const sameOrigin = target.origin === new URL(request.url).origin;
  const keepsBody = status >= 307 && request.body !== undefined;
  if (keepsBody && !sameOrigin) {
    throw new TransferError({
      kind: 'refused',
      message: `Redirected to ${target.origin}. Use that address in the settings.`,
    });
  }
  const headers = Object.fromEntries(
    Object.entries(request.headers ?? {}).filter(([name]) => sameOrigin || PUBLIC_HEADERS.has(name)),
  );
  return keepsBody ? { ...request, url: target.href } : { method: 'GET', url: target.href, headers };
}

/** One timed attempt, on the thread that calls this. A network failure is a result, not an exception. */
export async function send(
  dispatcher: Dispatcher,
  wanted: SentRequest,
  { timeoutMs, signal, checkUrl }: SendOptions,
): Promise<Attempt> {
  signal?.throwIfAborted();
  const request = withDefaults(wanted);
  const startedAt = Date.now();
  let start = performance.now();
  const deadline = { at: start + timeoutMs, message: `No complete reply within ${timeoutMs / 1000} s.` };
  const redirects: string[] = [];
  try {
    for (let hop = request; ; ) {
      if (checkUrl) await checkUrl(new URL(hop.url));
      const { reply, sentAt, lastByteAt, stalledMs } = await transfer(dispatcher, hop, deadline, signal);
      if (redirects.length === 0) start = sentAt;
      if (!REDIRECTS.has(reply.status) || !reply.headers.location) {
        if (redirects.length > 0) reply.redirects = redirects;
        const timing = { startedAt, latencyMs: lastByteAt - start, ...(stalledMs > 0 && { stalledMs }) };
        return { request, ...timing, reply: await decompress(reply), fault: null };
      }
      hop = redirected(hop, reply.status, reply.headers.location);
      if (redirects.push(hop.url) > LIMITS.redirects) {
        throw new TransferError({ kind: 'redirects', message: `More than ${LIMITS.redirects} redirects.` });
      }
    }
  } catch (error) {
    if (!(error instanceof TransferError)) throw error;
    return { request, startedAt, latencyMs: performance.now() - start, reply: null, fault: error.fault };
  }
}
