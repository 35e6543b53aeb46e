import type { Failure, Reply } from '../core/exchange.js';
import { retryAfterMs } from '../http/classify.js';

/** Adds how long a throttled client must wait. A reset header holds seconds to go or a Unix time, shortest window first. */
export function withWait(failure: Failure, reply: Reply, now: number): Failure {
  if (failure.kind !== 'throttled') return failure;
  const { headers } = reply;
  const reset = Number.parseFloat(headers['x-ratelimit-reset'] ?? headers['ratelimit-reset'] ?? '');
  const resetMs = reset > 1e12 ? reset - now : reset > 1e9 ? reset * 1000 - now : reset * 1000;
  return { ...failure, waitMs: retryAfterMs(reply, now) ?? (resetMs > 0 ? resetMs : undefined) };
}
