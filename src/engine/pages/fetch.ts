import { memo } from '../../core/collections.js';
import { Pending } from '../../core/errors.js';
import { type Attempt, failed, type Reading, type Reply, RUN_SCOPE } from '../../core/exchange.js';
import { digest } from '../../core/json.js';
import { LIMITS } from '../../core/limits.js';
import { NO_CONTENT, type Page } from '../../core/page.js';
import { pageKey } from '../../core/urls.js';
import { retryAfterMs } from '../../http/classify.js';
import type { Gate } from '../../http/gate.js';
import { TransferError } from '../../http/transfer.js';
import { refusalOf } from '../../pages/addresses.js';
import { PageClient } from '../../pages/client.js';
import { finalUrlOf } from '../../pages/faults.js';
import { PageParser } from '../../pages/parser.js';
import { type Robots, readRobots } from '../../pages/robots.js';
import type { Resolver } from '../../pages/route.js';
import { faultStanding, forwardOf, isChallenge, replyStanding } from '../../pages/status.js';
import type { Call } from '../ledger.js';
import type { Session } from '../session.js';

const PER_HOST = 4;
/** A site that asks for a longer wait is left alone, and its page stays unknown. */
const LONGEST_WAIT_MS = 30_000;
const KEPT_CHARACTERS = 30_000_000;

/** Any reply is evidence. Only one that may pass is worth another attempt, and none ever holds up the run. */
function readReply(reply: Reply, { startedAt }: Attempt): Reading<null> {
  const { status } = reply;
  const passing = status === 408 || status === 429 || (status >= 500 && status < 600);
  if (!passing || isChallenge(reply)) return { ok: true, value: null, cost: { listUsd: 0 } };
  return failed((retryAfterMs(reply, startedAt) ?? 0) > LONGEST_WAIT_MS ? 'refused' : 'unavailable', `HTTP ${status}`);
}

/** Fragments and tracking parameters name the same page. Scheme, `www.` and a final slash can decide whether a link works. */
function stepOf(url: URL): string {
  return `page ${digest([url.origin, url.pathname.endsWith('/'), pageKey(url.href)])}`;
}

/** Fetches each page of a run once, politely, and reads it. */
export class PageFetcher {
  readonly #client: PageClient;
  readonly #parser = new PageParser();
  readonly #robots = new Map<string, Promise<Robots>>();
  readonly #pages = new Map<string, Promise<Page>>();
  #keptCharacters = 0;

  constructor(
    private readonly session: Session,
    resolve?: Resolver,
  ) {
    this.#client = new PageClient(session.config.settings.pages, resolve);
    session.onClose(() => this.#client.close());
    session.onClose(() => this.#parser.close());
  }

  async read(url: string): Promise<Page> {
    const target = this.#target(url);
    if (typeof target === 'string')
      return { url, finalUrl: url, status: 'unknown', reason: target, httpStatus: null, ...NO_CONTENT };
    if (this.#keptCharacters > KEPT_CHARACTERS) {
      this.#pages.clear();
      this.#keptCharacters = 0;
    }
    const page = await memo(this.#pages, stepOf(target), () => this.#read(target));
    return { ...page, url, finalUrl: page.finalUrl === page.url ? target.href : page.finalUrl };
  }

  async isStored(url: string): Promise<boolean> {
    const target = this.#target(url);
    if (typeof target === 'string') return false;
    const attempts = await this.session.store.exchanges.of(this.session.runId, RUN_SCOPE, stepOf(target));
    return attempts.some(({ outcome }) => outcome === 'ok');
  }

  /** What to ask for, or why nothing may be. */
  #target(address: string): URL | string {
    if (!URL.canParse(address)) return 'It is not a valid address.';
    if (this.session.redactor.text(address) !== address)
      return 'Its address holds one of your keys, so it was refused.';
    const url = Object.assign(new URL(address), { username: '', password: '', hash: '' });
    return refusalOf(url, this.session.config.settings.pages.allow_hosts) ?? url;
  }

  /** `hops` holds the pages whose meta refresh led here, from the one that was asked for. */
  async #read(url: URL, hops: URL[] = []): Promise<Page> {
    const gate = this.session.gate(`pages ${url.host}`, { name: url.host, concurrency: PER_HOST });
    const attempt = await this.#call(stepOf(url), gate, (signal) => this.#send(url, signal));
    const { reply, fault, request, startedAt } = attempt;
    const place = {
      url: hops[0]?.href ?? request.url,
      finalUrl: finalUrlOf(attempt),
      httpStatus: reply?.status ?? null,
      latencyMs: attempt.latencyMs,
    };
    if (fault) return { ...place, ...faultStanding(fault), ...NO_CONTENT };
    const contentType = reply.headers['content-type'] ?? '';
    const parsed = await this.#parser.parse({
      body: reply.body,
      contentType,
      url: place.finalUrl,
      fetchedAt: startedAt,
    });
    const standing = replyStanding(place.url, { ...reply, redirects: [place.finalUrl] }, parsed);
    const next = standing.status === 'live' ? forwardOf(request.url, reply, parsed.text) : undefined;
    const onward = next === undefined ? undefined : await this.#follow(next, [...hops, url], place);
    if (onward) return onward;
    const { title, text, published } = ['live', 'suspect'].includes(standing.status) ? parsed : NO_CONTENT;
    this.#keptCharacters += text.length;
    return { ...place, ...standing, title, text, published: standing.status === 'live' ? published : null };
  }

  /** The page that a meta refresh leads to, under the same rules as any other. Undefined if this page is the last. */
  async #follow(
    next: string,
    hops: URL[],
    place: Pick<Page, 'url' | 'finalUrl' | 'httpStatus'>,
  ): Promise<Page | undefined> {
    const target = this.#target(next);
    const unread = (reason: string): Page => ({ ...place, status: 'unknown', reason, ...NO_CONTENT });
    if (typeof target === 'string') return unread(`It leads to another address. ${target}`);
    // A page may only reload itself.
    if (hops.slice(-1).some((hop) => stepOf(hop) === stepOf(target))) return undefined;
    if (hops.length > LIMITS.redirects) return unread(`More than ${LIMITS.redirects} redirects.`);
    return this.#read(target, hops).catch((error: unknown) => {
      // The bundle of an earlier release does not hold it.
      if (error instanceof Pending && error.reason === 'not_collected') return undefined;
      throw error;
    });
  }

  async #call(step: string, gate: Gate, send: Call<null>['send']): Promise<Attempt> {
    const { retries } = this.session.config.settings;
    const call: Call<null> = { purpose: 'page', step, gate, retries, worstUsd: 0, send, read: readReply };
    return (await this.session.ledger.call(RUN_SCOPE, call)).attempt;
  }

  async #send(url: URL, signal: AbortSignal): Promise<Attempt> {
    const fault = (await this.#robotsOf(url)).refusal(url.href);
    if (fault)
      return { request: { method: 'GET', url: url.href }, startedAt: Date.now(), latencyMs: 0, reply: null, fault };
    const { pacer, halted } = this.#paced(url);
    await pacer.turn(halted);
    const checkUrl = async (hop: URL): Promise<void> => {
      const refusal = (await this.#robotsOf(hop)).refusal(hop.href);
      if (refusal) throw new TransferError(refusal);
      if (hop.host !== url.host) await this.#paced(hop).pacer.turn(halted);
    };
    const attempt = await this.#client.page(url.href, { timeoutMs: this.#timeoutMs(), signal, checkUrl });
    const waitMs = attempt.reply?.status === 429 ? (retryAfterMs(attempt.reply, Date.now()) ?? 0) : undefined;
    if (waitMs !== undefined && waitMs <= LONGEST_WAIT_MS)
      this.#paced(new URL(finalUrlOf(attempt))).pacer.pause(waitMs, false);
    return attempt;
  }

  /** The gate that spaces all requests to a host. Only robots.txt takes its slots, since pages wait for that file in theirs. */
  #paced({ host }: URL): Gate {
    const ratePerSecond = this.session.config.settings.pages.rate_per_second;
    return this.session.gate(`site ${host}`, { name: host, concurrency: 1, ratePerSecond });
  }

  #robotsOf(url: URL): Promise<Robots> {
    return memo(this.#robots, url.origin, async () => {
      const gate = this.#paced(url);
      const send = (signal: AbortSignal): Promise<Attempt> =>
        this.#client.robots(url.origin, { timeoutMs: this.#timeoutMs(), signal });
      const robots = readRobots(await this.#call(`robots ${digest(url.origin)}`, gate, send));
      if (robots.perSecond) gate.pacer.limit(robots.perSecond);
      return robots;
    });
  }

  #timeoutMs(): number {
    return this.session.config.settings.timeout_seconds * 1000;
  }
}
