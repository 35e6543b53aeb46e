import robotsParser from 'robots-parser';
import type { Attempt, TransportFault } from '../core/exchange.js';
import { FAULT } from './faults.js';

const AGENT = 'searchproof';
/** RFC 9309 asks that at least this much be read. */
const MOST_BYTES = 500 * 1024;
const LONGEST_DELAY_SECONDS = 10;

export interface Robots {
  /** Why this address may not be fetched, or null. */
  refusal(url: string): TransportFault | null;
  /** The rate that its Crawl-delay asks for. */
  perSecond?: number;
}

/** A site's rules. As RFC 9309 has it, a missing file allows everything and an unreachable one nothing. */
export function readRobots({ request, reply, fault }: Attempt): Robots {
  const unreachable = fault
    ? ['connect', 'timeout', 'broken'].includes(fault.kind) && fault.code !== FAULT.unresolved
    : reply.status === 429 || (reply.status >= 500 && reply.status < 600);
  if (unreachable) {
    const message = `The site gave no robots.txt, so the page was not asked for. ${fault?.message ?? `HTTP ${reply?.status}.`}`;
    return { refusal: () => ({ kind: 'refused', code: FAULT.robotsUnread, message }) };
  }
  const rules = robotsParser(
    request.url,
    reply && reply.status < 300 ? reply.body.toString('utf8', 0, MOST_BYTES) : '',
  );
  const delay = rules.getCrawlDelay(AGENT);
  return {
    refusal: (url) =>
      rules.isDisallowed(url, AGENT)
        ? { kind: 'refused', code: FAULT.robots, message: 'robots.txt forbids it.' }
        : null,
    perSecond: delay && delay > 0 ? 1 / Math.min(delay, LONGEST_DELAY_SECONDS) : undefined,
  };
}
