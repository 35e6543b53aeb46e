import { describe, expect, it } from 'vitest';
import { clusteredShare, kappa, kappaInterval, squared, unequal } from '../../src/stats/agreement.js';
import { mean } from '../../src/stats/describe.js';
import { wilson } from '../../src/stats/intervals.js';
import { seededRandom } from '../../src/stats/random.js';

describe('kappa', () => {
  it('discounts the agreement that chance would give', () => {
    expect(
      kappa([
        [20, 5],
        [10, 15],
      ]),
    ).toBeCloseTo(0.4, 12);
    expect(
      kappa([
        [18, 2],
        [0, 0],
      ]),
    ).toBe(0);
  });

  it('forgives a near miss when it is weighted', () => {
    const near = [
      [5, 5, 0],
      [0, 10, 0],
      [0, 0, 10],
    ];
    const far = [
      [5, 0, 5],
      [0, 10, 0],
      [0, 0, 10],
    ];
    expect(kappa(near)).toBeCloseTo(kappa(far), 12);
    expect(kappa(near, squared)).toBeGreaterThan(kappa(far, squared));
  });

  it('is undefined where only one label was ever given', () => {
    expect(
      kappa([
        [0, 0],
        [0, 20],
      ]),
    ).toBeNull();
  });

  it('keeps doubt after twenty labels without a disagreement', () => {
    const ratings = Array.from({ length: 20 }, (_, i) => ({ a: i % 2, b: i % 2, cluster: `q${i}` }));
    const { value, low } = kappaInterval(ratings, 2, unequal);
    expect(value).toBe(1);
    expect(low).toBeLessThan(0.7);
  });

  it('keeps hope where the judge has had no cause to give its other label', () => {
    const ratings = Array.from({ length: 20 }, (_, i) => ({ a: Number(i === 0), b: 0, cluster: `q${i}` }));
    expect(kappaInterval(ratings, 2, unequal).high).toBeGreaterThan(0.5);
  });

  it('has an interval that covers the truth at the size of a spot check', () => {
    const random = seededRandom(1);
    const hits = Array.from({ length: 200 }, () => {
      const ratings = Array.from({ length: 20 }, (_, i) => {
        const a = Number(random() < 0.5);
        return { a, b: random() < 0.1 ? 1 - a : a, cluster: `q${i}` };
      });
      const { low, high } = kappaInterval(ratings, 2, unequal);
      return Number(low <= 0.8 && high >= 0.8);
    });
    expect(mean(hits)).toBeGreaterThanOrEqual(0.92);
  });
});

describe('a share of clustered labels', () => {
  it('gains nothing from five copies of each query', () => {
    const things = Array.from({ length: 100 }, (_, i) => ({ hit: i % 20 < 15, cluster: `q${i % 20}` }));
    expect(clusteredShare(things).low).toBeCloseTo(wilson(15, 20).low, 10);
  });
});
