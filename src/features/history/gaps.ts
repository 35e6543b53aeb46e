import type { Pair } from '../../report/types.js';
import { anytimeTest } from '../../stats/betting.js';
import type { Unit } from '../../stats/clusters.js';
import { pairedTest } from '../../stats/paired.js';
import { weightedTest } from '../../stats/weighted.js';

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

/** The two-sided test of per-query gaps that suits how they were gathered. */
export function testGaps(gaps: number[], { binary, stoppedEarly, seed, units }: Sampling): GapTest {
  if (units) return weightedTest(gaps, units, { seed, anytime: stoppedEarly });
  if (stoppedEarly) {
    const { wealth, favoursA, difference } = anytimeTest(gaps);
    // An early lead that has since turned round is no evidence for the side now ahead.
    return { test: 'betting', p: favoursA === difference.value > 0 ? Math.min(1, 2 / wealth) : 1, difference };
  }
  const { test, p, difference } = pairedTest(gaps, binary, seed);
  return { test, p, difference };
}
