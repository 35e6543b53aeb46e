// Seeded simulations of comparing, through the real ring, scores and tests. `npm run bench -- comparing` is the long form.
import { shareWon } from '../../../src/features/compare/preference.js';
import { ringOf } from '../../../src/features/compare/ring.js';
import { pairsOn } from '../../../src/report/pairs.js';
import { seededRandom } from '../../../src/stats/random.js';

const OPPOSITE = { win: 'loss', tie: 'tie', loss: 'win' };

/** The paired tests of one run. `resultOf(a, b, query)` gives how a comparison ends for provider number `a`. */
export function simulatedPairs(size, queryCount, resultOf, seed = 1) {
  const providers = Array.from({ length: size }, (_, at) => ({ name: String(at) }));
  const queries = new Map(Array.from({ length: queryCount }, (_, at) => [`q${at}`, { id: `q${at}`, query: `${at}` }]));
  const trials = new Map(providers.map(({ name }) => [name, []]));
  for (const [at, queryId] of [...queries.keys()].entries()) {
    const own = providers.map(({ name }) => ({ queryId, provider: name, repeat: 0, region: '', facts: { duels: [] } }));
    for (const [a, b] of ringOf(own)) {
      const result = resultOf(Number(a.provider), Number(b.provider), at);
      a.facts.duels.push({ result });
      b.facts.duels.push({ result: OPPOSITE[result] });
    }
    for (const trial of own) trials.get(trial.provider).push({ ...trial, state: 'answered', score: shareWon(trial) });
  }
  return pairsOn({ providers, queries, scoring: {}, run: { design: { seed } } }, trials, 'preference');
}

/** The share of runs in which some pair has a winner. Provider 0 has this `preference` against each of the others. */
export function shareWithWinner({ size = 2, queries = 100, preference = 0.5, ties = 0, runs }) {
  const random = seededRandom(1);
  const resultOf = (a, b) => {
    const share = a === 0 ? preference : b === 0 ? 1 - preference : 0.5;
    const draw = random();
    return draw < ties ? 'tie' : draw < ties / 2 + share ? 'win' : 'loss';
  };
  const isFound = ({ winner }) => (preference === 0.5 ? winner !== null : winner === '0');
  return (
    Array.from({ length: runs }, (_, run) => simulatedPairs(size, queries, resultOf, run).some(isFound)).filter(Boolean)
      .length / runs
  );
}
