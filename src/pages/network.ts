import { parse } from 'tldts';

/** A reply this shortly before a failed look-up still speaks for the network. */
const RECENT_MS = 2000;

/** Tells a name that does not exist from a network that is down, by the replies that other sites give meanwhile. */
export class NetworkWatch {
  #lastReplyAt = Number.NEGATIVE_INFINITY;
  readonly #underWay = new Set<Promise<unknown>>();

  /** Follows one request. Only a reply from a public name shows that public names can be resolved. */
  watch<T extends { reply: unknown }>(url: string, request: Promise<T>): Promise<T> {
    if (!parse(url).isIcann) return request;
    const ended: Promise<unknown> = request
      .then(({ reply }) => {
        if (reply) this.#lastReplyAt = Date.now();
      })
      .catch(() => {})
      .finally(() => this.#underWay.delete(ended));
    this.#underWay.add(ended);
    return request;
  }

  /** Whether the network worked at that time. It waits for the requests that are under way, and makes none. */
  async workedAt(time: number): Promise<boolean> {
    const worked = (): boolean => this.#lastReplyAt >= time - RECENT_MS;
    let witnesses = [...this.#underWay];
    while (!worked() && witnesses.length > 0) {
      await Promise.race(witnesses);
      witnesses = witnesses.filter((witness) => this.#underWay.has(witness));
    }
    return worked();
  }
}
