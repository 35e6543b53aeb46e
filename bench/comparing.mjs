// How often comparing finds a winner, by seeded simulation. The figures are the same on every machine.
import { loadSimulation } from './support/simulation.mjs';

/** A rate of 5% is then known to within a point. */
const RUNS = 2000;

export default async function comparing() {
  const { shareWithWinner } = await loadSimulation('features/compare/simulate.ts');
  const line = (what, world) =>
    console.log(`  ${what}: ${(100 * shareWithWinner({ ...world, runs: RUNS })).toFixed(1)}%`);
  for (const ties of [0, 0.3]) {
    const when = `100 queries, ${100 * ties}% ties`;
    for (const size of [2, 4]) line(`false winners among ${size} equal providers, ${when}`, { size, ties });
    line(`a preference of 0.65 wins, ${when}`, { preference: 0.65, ties });
  }
}
