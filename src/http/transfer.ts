import { promisify } from 'node:util';
import { brotliDecompress, gunzip, inflate } from 'node:zlib';
import type { Dispatcher } from 'undici';
import { codeOf, messageOf } from '../core/errors.js';
import type { Reply, SentRequest, TransportFault } from '../core/exchange.js';
import { LIMITS } from '../core/limits.js';
import { Stopwatch } from './stalls.js';

export class TransferError extends Error {
  constructor(readonly fault: TransportFault) {
    super(fault.message);
  }
}

export interface Transfer {
  reply: Reply;
  /** On the clock of `performance.now()`. The first is once a connection was ready. */
  sentAt: number;
  lastByteAt: number;
  stalledMs: number;
}

const DECODERS = new Map([
  ['gzip', promisify(gunzip)],
  ['x-gzip', promisify(gunzip)],
  ['deflate', promisify(inflate)],
  ['br', promisify(brotliDecompress)],
]);

const NO_BODY = Buffer.alloc(0);

function tooLarge(): TransferError {
  return new TransferError({
    kind: 'too_large',
    message: `The reply is larger than ${LIMITS.responseBytes / 2 ** 20} MB.`,
  });
}

/** One request and its whole reply, with no redirect followed. `deadline` covers the body. */
export function transfer(
  dispatcher: Dispatcher,
  { method, url, headers, body }: SentRequest,
  deadline: { at: number; message: string },
  signal: AbortSignal | undefined,
): Promise<Transfer> {
  return new Promise((resolve, reject) => {
    const { origin, pathname, search } = new URL(url);
    const reply: Reply = { status: 0, headers: {}, body: NO_BODY };
    const chunks: Buffer[] = [];
    let size = 0;
    let sentAt = 0;
    let controller: Dispatcher.DispatchController | undefined;
    let stopped: Error | undefined;

    const settle = (): number => {
      signal?.removeEventListener('abort', interrupt);
      return stopwatch.stop();
    };
    const stop = (error: Error): void => {
      if (stopped) return;
      stopped = error;
      settle();
      reject(error);
      controller?.abort(error);
    };
    const interrupt = (): void => stop(signal?.reason);
    const stopwatch = new Stopwatch(deadline.at - performance.now(), () =>
      stop(new TransferError({ kind: controller ? 'timeout' : 'connect', message: deadline.message })),
    );
    signal?.addEventListener('abort', interrupt);

    dispatcher.dispatch(
      { origin, path: pathname + search, method, headers, body, headersTimeout: 0, bodyTimeout: 0, idempotent: false },
      {
        onRequestStart(started) {
          controller = started;
          sentAt = performance.now();
          if (stopped) started.abort(stopped);
        },
        onResponseStart(_, status, received) {
          reply.status = status;
          for (const name of Object.keys(received)) reply.headers[name] = String(received[name]);
        },
        onResponseData(_, chunk) {
          size += chunk.length;
          if (size > LIMITS.responseBytes) stop(tooLarge());
          else chunks.push(chunk);
        },
        onResponseEnd() {
          const lastByteAt = performance.now();
          const stalledMs = settle();
          // Replies that arrived together are all timed before any of them is worked on.
          setImmediate(() =>
            resolve({ reply: { ...reply, body: Buffer.concat(chunks) }, sentAt, lastByteAt, stalledMs }),
          );
        },
        onResponseError(_, error) {
          const [kind, what] = controller
            ? (['broken', 'The reply was cut off'] as const)
            : (['connect', 'Could not connect'] as const);
          const fault = { kind, message: `${what}: ${messageOf(error)}`, code: codeOf(error) };
          stop(error instanceof TransferError ? error : new TransferError(fault));
        },
      },
    );
  });
}

export async function decompress(reply: Reply): Promise<Reply> {
  const decode = DECODERS.get(reply.headers['content-encoding']?.trim().toLowerCase() ?? '');
  if (!decode || reply.body.length === 0) return reply;
  try {
    return { ...reply, body: await decode(reply.body, { maxOutputLength: LIMITS.responseBytes }) };
  } catch (error) {
    if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE') throw tooLarge();
    throw new TransferError({ kind: 'broken', message: `The reply could not be decompressed: ${messageOf(error)}` });
  }
}
