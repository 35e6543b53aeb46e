// How good the verdict is, by seeded simulation. The figures are the same on every machine.
import { join } from 'node:path';
import { loadSimulation } from './support/simulation.mjs';

const DRAWS = 2000;
const ROOT = join(import.meta.dirname, '..');
const OUTCOMES = join(process.env.SEARCHPROOF_TEST_DATA ?? join(ROOT, '../shared/data'), 'outcomes');

const percent = (share) => `${(share * 100).toFixed(1)}%`;
const line = (what, figure) => console.log(`  ${what}: ${figure}`);

export default async function decision() {
  const { afterBuying, independent, nested, realSetups, reports, shareOf, withFarWorse } =
    await loadSimulation('report/decision/simulate.ts');
  const real = realSetups(OUTCOMES);
  const loss = (n, settings) => shareOf(reports(real, n, DRAWS, settings), ({ behind }) => behind);
  for (const n of [50, 100]) line(`nine setups, ${n} queries, points behind`, (100 * loss(n)).toFixed(2));
  line('nine setups, 50 queries, $1 a wrong answer, lost a task', `$${loss(50, { wrong_answer_usd: 1 }).toFixed(4)}`);

  const lead = (k, by) => Array.from({ length: k }, (_, at) => (at === k - 1 ? 0.7 + by : 0.7));
  const cases = {
    'equal providers': (k) => independent(lead(k, 0)),
    'the dearest 2.1 points better': (k) => independent(lead(k, 0.021)),
    'the same, differing on no other query': (k) => nested(lead(k, 0.021)),
  };
  for (const [name, world] of Object.entries(cases)) {
    for (const early of [false, true]) {
      const sizes = early ? [300] : [50, 300, 1000];
      const rates = [2, 4, 12].flatMap((k) =>
        sizes.map((n) => shareOf(reports(world(k), n, DRAWS, { early }), ({ wrong }) => wrong)),
      );
      line(`wrongly settled at most, ${name}${early ? ', stopping early' : ''}`, percent(Math.max(...rates)));
    }
  }
  for (const early of [false, true])
    line(
      `wrongly settled, nine setups, 100 queries${early ? ', stopping early' : ''}`,
      percent(shareOf(reports(real, 100, DRAWS, { early }), ({ wrong }) => wrong)),
    );

  for (const [where, shares] of Object.entries({ cheapest: [0.75, 0.6, 0.6, 0.6], dearest: [0.6, 0.6, 0.6, 0.75] }))
    line(
      `settled, the ${where} at 75% and three at 60%`,
      percent(shareOf(reports(independent(shares), 300, DRAWS), ({ settled }) => settled)),
    );
  const races = reports(independent([0.7, 0.7, 0.85, 0.7]), 500, DRAWS, { early: true });
  line(
    'stopping early, 85% against three at 70%, median calls of 2,000',
    races.map(({ calls }) => calls).sort((a, b) => a - b)[DRAWS / 2],
  );
  line('the same, the best is dropped', percent(shareOf(races, ({ dropped }) => dropped.includes(2))));
  line('the same, settled', percent(shareOf(races, ({ settled }) => settled)));

  const worlds = {
    'nine setups, 100 queries': [real, 100],
    'two at 70% and 76%, 300': [independent([0.7, 0.76]), 300],
    'four equal, 100': [independent(lead(4, 0)), 100],
  };
  for (const [name, [world, n]] of Object.entries(worlds)) {
    const { pick, status } = withFarWorse(world, n, DRAWS);
    line(`a far worse provider joins, ${name}`, `same pick ${percent(pick)}, same status ${percent(status)}`);
    const bought = [{}, { wrong_answer_usd: 1 }].map((settings) => percent(afterBuying(world, n, 1000, settings)));
    line(`the advice settles it, ${name}`, `${bought[0]}, and ${bought[1]} at $1 a wrong answer`);
  }
}
