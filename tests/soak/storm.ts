import { seededRandom } from '../../src/stats/random.js';
import { KEY } from '../support/every-protocol.js';

const JSON_TYPE = { 'content-type': 'application/json' };
const startOf = (body) => Buffer.from(body).subarray(0, Math.floor(body.length / 2));
const promising = ({ headers, body }) => ({ ...headers, 'content-length': Buffer.byteLength(body) });

/** The ways in which a server goes wrong. Those that say anything echo the key, as careless servers do. */
const FAULTS = {
  fail: (response) => response.writeHead(500, JSON_TYPE).end(`{"error": "No luck with ${KEY}."}`),
  overload: (response) => response.writeHead(503, { 'retry-after': '0', 'x-seen': KEY }).end(`<h1>Busy: ${KEY}</h1>`),
  throttle: (response) =>
    response.writeHead(429, { ...JSON_TYPE, 'retry-after': '0' }).end(`{"error": "Slow down, ${KEY}."}`),
  drop: (response) => response.destroy(),
  hang: () => {},
  stall: (response, usual) => response.writeHead(usual.status, promising(usual)).write(startOf(usual.body)),
  cut: (response, usual) =>
    response.writeHead(usual.status, promising(usual)).write(startOf(usual.body), () => response.destroy()),
  // Half a page that ends in good order is a page, and nobody could tell. Half of a JSON text is not JSON.
  halve: (response, usual) =>
    usual.headers['content-type'] === JSON_TYPE['content-type']
      ? response.writeHead(usual.status, usual.headers).end(startOf(usual.body))
      : response.destroy(),
};

const FAULTY_SHARE = 0.35;

/** Seeded trouble for the stand-in. Moments are counted in requests, so that they do not depend on the machine's speed. */
export function storm(seed) {
  const random = seededRandom(seed);
  const names = Object.keys(FAULTS);
  const below = (n) => Math.floor(random() * n);
  const seen = { kills: 0, faults: 0 };
  let raging = null;
  let deck = [];

  /** Every kind comes once before any comes again. */
  function nextFault() {
    if (deck.length === 0) deck = [...names];
    seen.faults++;
    return FAULTS[deck.splice(below(deck.length), 1)[0]];
  }

  return {
    seen,
    intercept(_request, response, usual) {
      if (!raging) return false;
      if (--raging.left === 0) {
        const { child } = raging;
        const kill = () => child.kill('SIGKILL');
        // Either with the request in flight, or while its reply is being read and stored.
        if (random() < 0.5) kill();
        else response.once('close', () => setTimeout(kill, below(8)));
        return false;
      }
      if (random() >= FAULTY_SHARE) return false;
      nextFault()(response, usual);
      return true;
    },
    /** Troubles one started command, and kills it at one of its first `most` requests, if it gets so far. */
    async over({ child, done }, most) {
      raging = { child, left: 1 + below(most) };
      const result = await done;
      raging = null;
      if (child.signalCode === 'SIGKILL') seen.kills++;
      return result;
    },
  };
}
