import { scoreChanges } from '../../../src/features/history/changes.js';
import { LEVEL_ALPHA } from '../../../src/features/history/gate/findings.js';
import { policiesOf } from '../../../src/features/history/policies/policies.js';
import { seededRandom } from '../../../src/stats/random.js';

/** Set SIMULATIONS for more of them, and to have each rate printed. */
const SIMULATIONS = Number(process.env.SIMULATIONS ?? 200);

/** The share of seeded simulations in which `happens(random, seed)`. `effort` below 1 makes fewer. */
export function rateOf(name, happens, effort = 1) {
  const times = SIMULATIONS * effort;
  let happened = 0;
  for (let seed = 1; seed <= times; seed++) happened += Number(happens(seededRandom(seed * 7919), seed));
  if (process.env.SIMULATIONS) process.stdout.write(`${name}: ${happened} of ${times}\n`);
  return happened / times;
}

/**
 * The policies of one made-up run. `chance(provider, type)` is how often a provider is right; `unusable(right, query)`
 * says whether it fails, finds nothing or declines. Queries differ in how hard they are, for all providers alike.
 */
export function simulatedPolicies(random, options) {
  const { providers, types, queries, bands = 1, repeats = 1, stoppedEarly = false } = options;
  const { chance = () => 0.7, unusable = () => random() < 0.15, price = () => 5 } = options;
  const records = Array.from({ length: providers }, (_, at) => ({ name: `p${at}`, price: { usdPer1k: price(at) } }));
  const caseOf = (query) => {
    const [type, ease] = [query % types, (random() - 0.5) * 0.3];
    const tryOf = (provider) => {
      const right = random() < chance(provider, type) + ease;
      return { score: Number(right), usd: price(provider) / 1000, ms: 100, unusable: unusable(right, query, provider) };
    };
    return { type: `t${type}`, tries: records.map((_, at) => Array.from({ length: repeats }, () => tryOf(at))) };
  };
  const fields = Array.from({ length: bands }, (_, band) => ({
    band: `b${band}`,
    providers: records,
    leftOut: [],
    binary: repeats === 1,
    cases: Array.from({ length: queries }, (_, query) => caseOf(query)),
  }));
  return policiesOf(fields, { stoppedEarly, seed: 1 });
}

/** Which way each provider moved in a made-up run, against a base and a level. `drop` lowers the first provider in it. */
export function simulatedMoves(random, { providers, queries, drop = 0, repeats = 1, stoppedEarly = false }) {
  const rows = Array.from({ length: queries }, (_, at) => ({ id: `q${at}`, query: '', chance: 0.6 + random() * 0.4 }));
  const scores = (less) => {
    const scoreOf = (chance) => Array.from({ length: repeats }).filter(() => random() < chance - less).length / repeats;
    return { binary: repeats === 1, byQuery: new Map(rows.map(({ id, chance }) => [id, scoreOf(chance)])) };
  };
  const sides = Array.from({ length: providers }, (_, at) => ({ base: scores(0), next: scores(at === 0 ? drop : 0) }));
  if (stoppedEarly) {
    // The least favourable stop: the moment at which the second run is furthest behind.
    for (const { base, next } of sides) {
      let [gap, worst, end] = [0, 0, queries];
      for (const [at, { id }] of rows.entries()) {
        gap += next.byQuery.get(id) - base.byQuery.get(id);
        if (gap / Math.sqrt(at + 1) < worst) [worst, end] = [gap / Math.sqrt(at + 1), at + 1];
      }
      for (const { id } of rows.slice(end)) next.byQuery.delete(id);
    }
  }
  const changes = (pairs) => scoreChanges(pairs, rows, { stoppedEarly, seed: 1 });
  const sinceLevel = changes(sides.map(({ next }) => ({ base: scores(0), next })));
  return changes(sides).map(({ moved }, at) =>
    sinceLevel[at].moved === 'down' && sinceLevel[at].p_adjusted < LEVEL_ALPHA ? 'down' : moved,
  );
}
