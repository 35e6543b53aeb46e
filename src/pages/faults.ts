import type { Attempt, TransportFault } from '../core/exchange.js';

/** The codes of the faults that say something about a page. */
export const FAULT = {
  address: 'ADDRESS_REFUSED',
  robots: 'ROBOTS_DISALLOWED',
  robotsUnread: 'ROBOTS_UNREAD',
  /** The name was not found, while other sites answered. */
  noSuchName: 'NO_SUCH_NAME',
  /** The name was not found, and nothing shows that any name would be. */
  unresolved: 'ENOTFOUND',
} as const;

/** A fault that came after redirects, with the address that they led to. */
export function faultAt(url: string, fault: TransportFault): TransportFault {
  return { ...fault, message: `It leads to <${url}>. ${fault.message}` };
}

/** The last address that an attempt reached. */
export function finalUrlOf({ request, reply, fault }: Attempt): string {
  return (reply ? reply.redirects?.at(-1) : fault.message.match(/^It leads to <(\S+)>\. /)?.[1]) ?? request.url;
}
