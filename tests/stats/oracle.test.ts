import { describe, expect, it } from 'vitest';
import { ascending, quantile, sum } from '../../src/stats/describe.js';
import { bootstrap, wilson } from '../../src/stats/intervals.js';
import { holm, mcnemarMidP, permutationP, tango } from '../../src/stats/paired.js';
import { seededRandom } from '../../src/stats/random.js';
import oracle from '../fixtures/oracle.json';

const near = (low, high, digits) => ({ low: expect.closeTo(low, digits), high: expect.closeTo(high, digits) });

describe('the statistics, against SciPy and statsmodels', () => {
  it.each(oracle.wilson)('Wilson for %i of %i', (k, n, low, high) =>
    expect(wilson(k, n)).toMatchObject(near(low, high, 10)),
  );
  it.each(oracle.mid_p)('mid-p McNemar for %i against %i', (b, c, p) =>
    expect(mcnemarMidP(b, c) / p).toBeCloseTo(1, 8),
  );
  it.each(oracle.tango)('Tango for %i against %i of %i', (b, c, n, low, high) =>
    expect(tango(b, c, n)).toMatchObject(near(low, high, 5)),
  );
  it('Holm', () => expect(holm(oracle.holm[0])).toEqual(oracle.holm[1].map((p) => expect.closeTo(p, 12))));

  it('the permutation test and the bootstrap, within their sampling error', () => {
    expect(permutationP(oracle.permutation[0], seededRandom(1))).toBeCloseTo(oracle.permutation[1], 2);
    expect(permutationP(Array(200).fill(1), seededRandom(1))).toBeGreaterThan(0);
    const [gaps, low, high] = oracle.bootstrap;
    expect(bootstrap(gaps, seededRandom(1))).toMatchObject(near(low, high, 1.4));
  });

  it('quantiles', () => {
    const [times, ...expected] = oracle.quantiles;
    expect([0.5, 0.95].map((share) => quantile(ascending(times), share))).toEqual(
      expected.map((value) => expect.closeTo(value, 9)),
    );
  });

  it.each(oracle.binomial)('Wilson covers at least 0.93 at n = %i, p = %f', (n, p, chances) => {
    expect(sum(chances.filter((_, k) => wilson(k, n).low <= p && p <= wilson(k, n).high))).toBeGreaterThanOrEqual(0.93);
  });
});
