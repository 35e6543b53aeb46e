// What `tune` saves and how true its figure is, by seeded simulation. The figures are the same on every machine.
import { join } from 'node:path';
import { loadSimulation } from './support/simulation.mjs';

const DRAWS = 2000;
const DATA = process.env.SEARCHPROOF_TEST_DATA ?? join(import.meta.dirname, '../../shared/data');
const hundredths = (share) => (share * 100).toFixed(2);

export default async function tune() {
  const { figuresOf, independent, realSetups } = await loadSimulation('features/tuning/simulate.ts');
  const real = figuresOf(realSetups(join(DATA, 'outcomes')), DRAWS);
  console.log(`  nine real setups, spent of running everything: ${hundredths(real.spent)}%`);
  console.log(
    `  the same, points behind: winner ${hundredths(real.winnerBehind)}, pick ${hundredths(real.pickBehind)}`,
  );
  const equal = figuresOf(independent(Array(24).fill(0.6), Array(24).fill(0.01)), DRAWS);
  console.log(`  24 equal setups at 60%, the confirmed interval covers the truth: ${hundredths(equal.covered)}%`);
  console.log(
    `  the same, mean error in points: confirmed ${hundredths(equal.error)}, race ${hundredths(equal.raceError)}`,
  );
}
