// Seeded simulations of `tune`. The tests run a short form, and `npm run bench -- tune` the long one.
import { DEFAULT_DECISION } from '../../../src/config/decision.js';
import { heatOf, rivalsIn } from '../../../src/features/tuning/race/heats.js';
import { roundsOf } from '../../../src/features/tuning/race/rounds.js';
import { rule } from '../../../src/report/decision/rule.js';
import { mean, sum } from '../../../src/stats/describe.js';
import { wilson } from '../../../src/stats/intervals.js';
import { seededRandom } from '../../../src/stats/random.js';
import { candidate, contestOf } from '../../report/decision/simulate.js';

export { independent, realSetups } from '../../report/decision/simulate.js';

const contestOn = ({ prices }, rows, setups) =>
  contestOf(
    setups.map((at) =>
      candidate(
        String(at),
        rows.map((row) => row[at]),
        prices[at],
      ),
    ),
  );

/** A whole tuning run on these rows, of which the last `kept` confirm. Gives how many each setup was asked. */
function tuned(world, rows, kept, decision = DEFAULT_DECISION) {
  const raced = rows.slice(0, -kept);
  const asked = world.prices.map(() => 0);
  let [running, heat] = [[...world.prices.keys()], undefined];
  for (const end of roundsOf(raced.map(() => ({})))) {
    for (const at of running) asked[at] = end;
    heat = heatOf(contestOn(world, raced.slice(0, end), running), decision);
    running = running.filter((at) => !heat.dropped.some(({ provider }) => Number(provider) === at));
    if (running.length === 1) break;
  }
  const finalists = [heat.leader, ...rivalsIn(heat)].map(Number);
  const [winner] = finalists;
  const scoresIn = (some) => some.map((row) => row[winner]);
  return {
    winner,
    pick: Number(rule(contestOn(world, rows.slice(-kept), finalists), decision).picked.pick.name),
    asked: asked.map((n, at) => n + (finalists.includes(at) ? kept : 0)),
    inRace: mean(scoresIn(raced.slice(0, asked[winner]))),
    confirmed: wilson(sum(scoresIn(rows.slice(-kept))), kept),
  };
}

/** The means over so many runs of 400 queries, 100 of them kept. */
export function figuresOf(world, draws, settings = {}) {
  const random = seededRandom(21);
  const { shares, prices } = world;
  const worth = settings.wrong_answer_usd;
  const merits = shares.map((share, at) => share - (worth ? prices[at] / worth : 0));
  const runs = Array.from({ length: draws }, () => {
    const rows = Array.from({ length: 400 }, () => world.draw(random));
    return tuned(world, rows, 100, { ...DEFAULT_DECISION, ...settings });
  });
  const over = (figure) => mean(runs.map(figure));
  return {
    spent: over(({ asked }) => sum(asked.map((n, at) => n * prices[at])) / (400 * sum(prices))),
    winnerBehind: over(({ winner }) => Math.max(...merits) - merits[winner]),
    pickBehind: over(({ pick }) => Math.max(...merits) - merits[pick]),
    covered: over(({ winner, confirmed: { low, high } }) => Number(low <= shares[winner] && shares[winner] <= high)),
    error: over(({ winner, confirmed }) => confirmed.value - shares[winner]),
    raceError: over(({ winner, inRace }) => inRace - shares[winner]),
  };
}
