// Seeded simulations of the decision. The tests run a short form, and `npm run bench -- decision` the long one.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_DECISION } from '../../../src/config/decision.js';
import { isOpen } from '../../../src/report/decision/challenges.js';
import { moreQueries } from '../../../src/report/decision/more-queries.js';
import { rule } from '../../../src/report/decision/rule.js';
import { nextLook, stopsOf } from '../../../src/report/decision/stops.js';
import { mean } from '../../../src/stats/describe.js';
import { seededRandom } from '../../../src/stats/random.js';

/** As many queries are under way as at the default concurrency. */
const LEAD = 16;
const WAIT = { value: 100, low: 95, high: 105 };

export const candidate = (name, scores, price, more = {}) => ({
  name,
  scores,
  costs: price === null ? null : scores.map(() => price),
  price,
  p50: WAIT,
  p95: WAIT,
  ...more,
});

export const contestOf = (candidates, more = {}) => ({ candidates, hardWins: [], anytime: false, ...more });

/** A world has each provider's true `shares` and `prices`, and draws one query's scores. */
export function independent(shares, prices = shares.map((_, at) => (at + 1) / 100)) {
  return { shares, prices, draw: (random) => shares.map((share) => Number(random() < share)) };
}

/** A provider is right on every query that a worse one is right on, so the two seldom differ. */
export function nested(shares) {
  const draw = (random) => {
    const difficulty = random();
    return shares.map((share) => Number(difficulty < share));
  };
  return { ...independent(shares), draw };
}

/** The nine real setups, with all 100 tasks as the truth. */
export function realSetups(folder) {
  const rowsOf = (file) =>
    readFileSync(join(folder, file), 'utf8')
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.split(','));
  const [setups, outcomes] = [rowsOf('setups.csv'), rowsOf('tasks.csv')];
  const correct = new Map(outcomes.map(([task, setup, right]) => [`${task} ${setup}`, Number(right)]));
  const tasks = [...new Set(outcomes.map(([task]) => task))].map((task) =>
    setups.map(([setup]) => correct.get(`${task} ${setup}`)),
  );
  return {
    shares: setups.map((_, at) => mean(tasks.map((task) => task[at]))),
    prices: setups.map((setup) => Number(setup[4])),
    draw: (random) => tasks[Math.floor(random() * tasks.length)],
  };
}

const drawn = (world, n, random) => Array.from({ length: n }, () => world.draw(random));

function contestOn({ prices }, rows, stops = [], anytime = false) {
  const scoresOf = (at) => rows.map((row, position) => (position >= stops[at]?.through ? Number.NaN : row[at]));
  return contestOf(
    prices.map((price, at) => candidate(String(at), scoresOf(at), price, { stop: stops[at] })),
    { anytime },
  );
}

function race(world, rows, decision) {
  const stops = [];
  for (let n = nextLook(), ended = false; n <= rows.length && !ended; n = nextLook(n)) {
    const look = stopsOf(contestOn(world, rows.slice(0, n), stops, true), decision);
    const stop = { after: n, through: Math.min(rows.length, n - 1 + LEAD) };
    for (const { provider, behind } of look.dropped) stops[provider] = { ...stop, behind };
    ended = look.ended;
    if (ended) for (const at of world.prices.keys()) stops[at] ??= stop;
  }
  return stops;
}

/** One report for each draw of `n` queries. */
export function reports(world, n, draws, { early = false, ...settings } = {}) {
  const random = seededRandom(n + world.prices.length);
  const decision = { ...DEFAULT_DECISION, ...settings };
  const worth = decision.wrong_answer_usd;
  const merits = world.shares.map((share, at) => share - (worth ? world.prices[at] / worth : 0));
  return Array.from({ length: draws }, () => {
    const rows = drawn(world, n, random);
    const stops = early ? race(world, rows, decision) : [];
    const { picked, settled } = rule(contestOn(world, rows, stops, early), decision);
    const pick = Number(picked.pick.name);
    const behind = Math.max(...merits) - merits[pick];
    const overpaid =
      !worth && world.prices.some((price, at) => price < world.prices[pick] && merits[at] >= merits[pick]);
    return {
      pick,
      settled,
      behind,
      wrong: settled && (behind > decision.margin_points / 100 + 1e-9 || overpaid),
      calls: world.prices.reduce((total, _, at) => total + (stops[at]?.through ?? n), 0),
      dropped: [...world.prices.keys()].filter((at) => stops[at]?.behind),
    };
  });
}

export const shareOf = (items, holds) => mean(items.map((item) => Number(holds(item))));

/** How often the pick and the status stay when a provider joins that is 40 points worse and ten times dearer. */
export function withFarWorse(world, n, draws) {
  const random = seededRandom(5);
  const share = Math.max(...world.shares) - 0.4;
  const both = Array.from({ length: draws }, () => {
    const rows = drawn(world, n, random).map((row) => [...row, Number(random() < share)]);
    return [world.prices, [...world.prices, 10 * Math.max(...world.prices)]].map((prices) =>
      rule(contestOn({ prices }, rows), DEFAULT_DECISION),
    );
  });
  return {
    pick: shareOf(both, ([a, b]) => a.picked.pick.name === b.picked.pick.name),
    status: shareOf(both, ([a, b]) => a.settled === b.settled),
  };
}

/** How often buying the advice settles an open verdict, when the new queries are drawn from those that were seen. */
export function afterBuying(world, n, draws, settings = {}, most = 20_000) {
  const random = seededRandom(9);
  const decision = { ...DEFAULT_DECISION, ...settings };
  const outcomes = [];
  while (outcomes.length < draws) {
    const rows = drawn(world, n, random);
    const contest = contestOn(world, rows);
    const ruling = rule(contest, decision);
    const more = ruling.settled ? null : moreQueries(ruling, contest);
    if (more === null || more > most) continue;
    const asked = [ruling.picked.pick, ...ruling.challenges.filter(isOpen).map(({ rival }) => rival)].map(
      ({ name }) => name,
    );
    const stops = world.prices.map((_, at) => (asked.includes(String(at)) ? undefined : { after: n, through: n }));
    const bought = Array.from({ length: more }, () => rows[Math.floor(random() * n)]);
    outcomes.push(rule(contestOn(world, [...rows, ...bought], stops), decision).settled);
  }
  return shareOf(outcomes, Boolean);
}
