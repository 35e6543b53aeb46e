import type { Attempt, Reply, SentRequest, TransportFault } from '../core/exchange.js';
import { LIMITS } from '../core/limits.js';
import { Stopwatch } from '../http/stalls.js';
import type { Outlet } from './outlet.js';

export type Outcome = { reply: Reply; fault: null } | { reply: null; fault: TransportFault };

/** A value as a reply that can be stored, under the same size limit as one from the network. */
export function jsonReply(status: number, value: unknown, headers: Record<string, string> = {}): Outcome {
  const body = Buffer.from(JSON.stringify(value) ?? 'null');
  return body.length > LIMITS.responseBytes
    ? {
        reply: null,
        fault: { kind: 'too_large', message: `The reply is larger than ${LIMITS.responseBytes / 2 ** 20} MB.` },
      }
    : { reply: { status, headers: { ...headers, 'content-type': 'application/json' }, body }, fault: null };
}

/** Times a call that the HTTP client does not make, and holds it to the same timeout even if it ignores its signal. */
export async function timedAttempt(
  request: SentRequest,
  { timeoutMs, signal }: Outlet,
  call: (signal: AbortSignal) => Promise<Outcome>,
): Promise<Attempt> {
  signal.throwIfAborted();
  const own = new AbortController();
  const stop = (): void => own.abort();
  const timedOut = new Promise<Outcome>((resolve) => {
    const fault = { kind: 'timeout', message: `No complete reply within ${timeoutMs / 1000} s.` } as const;
    own.signal.addEventListener('abort', () => resolve({ reply: null, fault }));
  });
  const stopwatch = new Stopwatch(timeoutMs, stop);
  signal.addEventListener('abort', stop);
  const [startedAt, start] = [Date.now(), performance.now()];
  try {
    const outcome = await Promise.race([timedOut, call(own.signal)]);
    if (own.signal.aborted) signal.throwIfAborted();
    const [latencyMs, stalledMs] = [performance.now() - start, stopwatch.stop()];
    return { request, startedAt, latencyMs, ...(stalledMs > 0 && { stalledMs }), ...outcome };
  } finally {
    stopwatch.stop();
    signal.removeEventListener('abort', stop);
  }
}
