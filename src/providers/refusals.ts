import type { FailureKind, Reply } from '../core/exchange.js';
import { retryAfterMs } from '../http/classify.js';

const WORDINGS: [FailureKind, RegExp][] = [
  [
    'no_credit',
    /(insufficient|not enough|no more|out of)[ _](credit|fund|quota|balance|searches)|monthly quota|usage[ _]limit|spend[ _]cap/i,
  ],
  ['bad_key', /invalid[ _](api[ _-]?)?(key|token)|(key|token)( is |_)invalid|unauthori[sz]ed/i],
  ['throttled', /rate[ _-]?limit|too[ _]many[ _]requests/i],
];

/** What an error means by its wording, where no status says. The query is taken out, since errors can quote it. */
export function kindByWording(message: string, query: string): FailureKind | undefined {
  const own = query.includes(' ') ? message.replaceAll(query, '') : message;
  return WORDINGS.find(([, wording]) => wording.test(own))?.[0];
}

/** How long a throttled client must wait. A reset header holds seconds to go or a Unix time, shortest window first. */
export function throttleWaitMs(reply: Reply, now: number): number | undefined {
  const { headers } = reply;
  const reset = Number.parseFloat(headers['x-ratelimit-reset'] ?? headers['ratelimit-reset'] ?? '');
  const resetMs = reset > 1e12 ? reset - now : reset > 1e9 ? reset * 1000 - now : reset * 1000;
  return retryAfterMs(reply, now) ?? (resetMs > 0 ? resetMs : undefined);
}
