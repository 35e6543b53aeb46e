import { lookup } from 'node:dns/promises';
import pLimit from 'p-limit';
import type { Dispatcher } from 'undici';
import type { Attempt, TransportFault } from '../core/exchange.js';
import { VERSION } from '../core/package.js';
import { type SendOptions, send } from '../http/send.js';
import { refusalOf } from './addresses.js';
import { FAULT, faultAt } from './faults.js';
import { NetworkWatch } from './network.js';
import { guardedRoute, type Resolver, type RouteRules, refusal } from './route.js';

const MOST_IN_FLIGHT = 32;
/** Node resolves two names at once. A longer queue of ours there would be timed as a provider's latency. */
const LOOKUPS = pLimit(2);
const HEADERS = {
  'user-agent': `searchproof/${VERSION} (checks cited pages)`,
  accept: 'text/html,application/xhtml+xml,application/pdf;q=0.9,text/plain;q=0.8,*/*;q=0.5',
};

/** Fetches addresses that nobody vouches for. It sends no key or cookie, and reaches only hosts that the rules allow. */
export class PageClient {
  readonly #route: Dispatcher;
  readonly #network = new NetworkWatch();
  readonly #slots = pLimit(MOST_IN_FLIGHT);
  readonly #robotsSlots = pLimit(MOST_IN_FLIGHT);

  constructor(
    private readonly rules: RouteRules,
    resolve: Resolver = (host) => LOOKUPS(() => lookup(host, { all: true })),
  ) {
    this.#route = guardedRoute(resolve, rules, process.env);
  }

  /** Fetches a page. `checkUrl` runs before each redirect that the address rules let through. */
  page(url: string, options: SendOptions): Promise<Attempt> {
    return this.#slots(() => this.#get(url, options));
  }

  /** Fetches a site's robots.txt. It has slots of its own, since a page may wait for it while holding one. */
  robots(origin: string, options: SendOptions): Promise<Attempt> {
    return this.#robotsSlots(() => this.#get(`${origin}/robots.txt`, options));
  }

  async #get(url: string, options: SendOptions): Promise<Attempt> {
    const hops: string[] = [];
    const checkUrl = async (hop: URL): Promise<void> => {
      hops.push(hop.href);
      const reason = refusalOf(hop, this.rules.allow_hosts);
      if (reason) throw refusal(reason);
      if (hops.length > 1) await options.checkUrl?.(hop);
    };
    const sending = send(this.#route, { method: 'GET', url, headers: HEADERS }, { ...options, checkUrl });
    const attempt = await this.#network.watch(url, sending);
    if (!attempt.fault) return attempt;
    const fault = await this.#explain(attempt.fault);
    return { ...attempt, fault: hops.length > 1 ? faultAt(hops.at(-1) ?? url, fault) : fault };
  }

  /** The verdict on a name is stored with the attempt, since a later reader cannot know how the network was. */
  async #explain(fault: TransportFault): Promise<TransportFault> {
    if (fault.code !== FAULT.unresolved) return fault;
    return (await this.#network.workedAt(Date.now()))
      ? { kind: 'refused', code: FAULT.noSuchName, message: 'Its host name does not exist.' }
      : { ...fault, message: 'Its host name was not found, but no other site answered, so our network may be down.' };
  }

  close(): Promise<void> {
    return this.#route.destroy();
  }
}
