// How often comparing finds a winner, by seeded simulation. The figures are the same on every machine.
import { loadSimulation } from './support/simulation.mjs';

/** Each pair's permutation test takes its time, so more providers get fewer runs. */
const TESTS = 1200;
const runsOf = ({ size = 2 }) => TESTS / ((size * (size - 1)) / 2);

export default async function comparing() {
  const { shareWithWinner } = await loadSimulation('features/compare/simulate.ts');
  const line = (what, world) =>
    console.log(`  ${what}: ${(100 * shareWithWinner({ ...world, runs: runsOf(world) })).toFixed(1)}%`);
  for (const ties of [0, 0.3]) {
    const when = `100 queries, ${100 * ties}% ties`;
    for (const size of [2, 4]) line(`false winners among ${size} equal providers, ${when}`, { size, ties });
    line(`a preference of 0.65 wins, ${when}`, { preference: 0.65, ties });
  }
}
