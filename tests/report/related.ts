// Seeded simulations of equal providers on related or weighted queries. `npm run bench -- clusters` runs the long form.
import { DEFAULT_DECISION } from '../../src/config/decision.js';
import { rule } from '../../src/report/decision/rule.js';
import { nextLook, stopsOf } from '../../src/report/decision/stops.js';
import { frameFor } from '../../src/report/frame.js';
import { comparePairs, comparePairsAnytime } from '../../src/report/pairs.js';
import { seededRandom } from '../../src/stats/random.js';
import { weightedShare } from '../../src/stats/weighted.js';
import { candidate, contestOf } from './decision/simulate.js';

const QUERIES = 200;

/** With `uneven`, the first of ten clusters holds about a third of the queries. With `zipf`, query k weighs 1/k. */
function queriesOf({ clusters, uneven, zipf }, random) {
  const rows = Array.from({ length: QUERIES }, (_, at) => ({
    id: `q${at}`,
    query: `question ${at}`,
    cluster: String(Math.floor((at / QUERIES) ** (uneven ? 2 : 1) * clusters)),
    weight: zipf ? 1 / (1 + ((at * 37) % QUERIES)) : 1,
    order: random(),
  }));
  return rows.sort((a, b) => a.order - b.order);
}

/**
 * Each of two providers has its own chance, from 20% to 100%, on each cluster. Gives how often one of them is named
 * the winner, how often the dearer is the settled pick, and how often an interval holds the true 60%.
 */
export function equalProviders(world, draws, anytime = false) {
  const random = seededRandom(7);
  const seen = { winner: 0, settled: 0, covered: 0 };
  for (let draw = 0; draw < draws; draw++) {
    const queries = queriesOf(world, random);
    const frame = frameFor(queries, anytime);
    const units = [...frame.values()];
    const columns = [0, 1].map(() => {
      const chances = Array.from({ length: world.clusters }, () => 0.2 + 0.8 * random());
      return queries.map(({ cluster }) => Number(random() < chances[cluster]));
    });
    const contest = (n) =>
      contestOf(
        columns.map((scores, at) => candidate(String(at), scores.slice(0, n), 1 + at, { units })),
        { anytime },
      );
    let n = anytime ? nextLook() : QUERIES;
    while (n < QUERIES && !stopsOf(contest(n), DEFAULT_DECISION).ended) n = Math.min(QUERIES, nextLook(n));
    const scores = new Map(
      columns.map((column, at) => [
        String(at),
        { byQuery: new Map(column.slice(0, n).map((score, place) => [queries[place].id, score])), binary: true, frame },
      ]),
    );
    const [pair] = anytime ? comparePairsAnytime(scores) : comparePairs(scores, draw);
    const { settled, picked } = rule(contest(n), DEFAULT_DECISION);
    const { low, high } = weightedShare(columns[0].slice(0, n), units.slice(0, n), { anytime });
    seen.winner += Number(pair.winner !== null) / draws;
    seen.settled += Number(settled && picked.pick.name === '1') / draws;
    seen.covered += Number(low <= 0.6 && 0.6 <= high) / draws;
  }
  return seen;
}
