import { anytimeTest } from '../stats/betting.js';
import type { Unit } from '../stats/clusters.js';
import { pairedTest } from '../stats/paired.js';
import { weightedTest } from '../stats/weighted.js';
import type { Pair } from './types.js';

export type GapTest = Pick<Pair, 'test' | 'p' | 'difference'>;

export interface Sampling {
  /** Each side of a gap is one trial that scored 0 or 1. */
  binary: boolean;
  /** The scores decided where the queries end. The gaps must then be in the order of asking. */
  stoppedEarly: boolean;
  seed: number;
  /** What each gap's query counts for, where they have weights or clusters. */
  units?: readonly Unit[];
}

/** The two-sided test of per-query gaps that suits how they were gathered. `favoursA`: its evidence is for a positive gap. */
export function sidedTest(
  gaps: number[],
  { binary, stoppedEarly, seed, units }: Sampling,
): GapTest & { favoursA: boolean } {
  if (stoppedEarly && !units) {
    const { wealth, favoursA, difference } = anytimeTest(gaps);
    return { test: 'betting', p: Math.min(1, 2 / wealth), difference, favoursA };
  }
  const { test, p, difference } = units
    ? weightedTest(gaps, units, { seed, anytime: stoppedEarly })
    : pairedTest(gaps, binary, seed);
  return { test, p, difference, favoursA: difference.value > 0 };
}

/** The same for the gap as it stands. An early lead that has since turned round is no evidence for the side now ahead. */
export function testGaps(gaps: number[], sampling: Sampling): GapTest {
  const { test, p, difference, favoursA } = sidedTest(gaps, sampling);
  return { test, p: favoursA === difference.value > 0 ? p : 1, difference };
}
