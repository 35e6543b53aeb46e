import { describe, expect, it } from 'vitest';
import { describeWithData, sharedData } from '../../support/needs.js';
import { afterBuying, independent, nested, realSetups, reports, shareOf, withFarWorse } from './simulate.js';

const wrongly = (...setup) => shareOf(reports(...setup), ({ wrong }) => wrong);

describeWithData('the pick among nine real setups', () => {
  it.each([
    [50, {}, 0.015],
    [100, {}, 0.005],
    [50, { wrong_answer_usd: 1 }, 0.02],
  ])('loses little on %i queries, with %j', (n, settings, most) => {
    const drawn = reports(realSetups(sharedData('outcomes')), n, 500, settings);
    expect(shareOf(drawn, ({ behind }) => behind)).toBeLessThanOrEqual(most);
  });
});

describe('in seeded simulations, a verdict', () => {
  it.each([
    ['equal providers', independent([0.7, 0.7]), 300],
    ['twelve equal providers', independent(Array(12).fill(0.7)), 100],
    ['a dearer rival that is 2.1 points better', independent([0.7, 0.721]), 300],
    ['the same, where the two differ on no other query', nested([0.7, 0.721]), 170],
  ])('is seldom wrongly settled among %s', (_, world, n) => {
    expect(wrongly(world, n, 2000)).toBeLessThanOrEqual(0.06);
  });

  it('is mostly settled by a lead of 15 points on 300 queries, also for the dearest', () => {
    const drawn = reports(independent([0.6, 0.6, 0.6, 0.75]), 300, 500);
    expect(shareOf(drawn, ({ settled }) => settled)).toBeGreaterThanOrEqual(0.8);
  });

  it('almost never picks the cheapest when it is 25 points worse', () => {
    const drawn = reports(independent([0.6, 0.85, 0.85]), 300, 500);
    expect(shareOf(drawn, ({ pick }) => pick === 0)).toBeLessThan(0.01);
  });

  it('is not moved by a provider that is far worse and dearer', () => {
    const { pick, status } = withFarWorse(independent([0.7, 0.76]), 300, 500);
    expect(pick).toBe(1);
    expect(status).toBeGreaterThanOrEqual(0.95);
  });

  it('is settled about four times in five by buying what it advises', () => {
    const settled = afterBuying(independent([0.7, 0.76, 0.72]), 100, 300, {}, 5000);
    expect(settled).toBeGreaterThanOrEqual(0.7);
    expect(settled).toBeLessThanOrEqual(0.9);
  });
});

describe('in seeded simulations, early stopping', () => {
  it('halves the calls when one provider leads by 15 points, keeps it, and ends settled', () => {
    const runs = reports(independent([0.7, 0.7, 0.85, 0.7]), 500, 200, { early: true });
    expect(runs.map(({ calls }) => calls).sort((a, b) => a - b)[100]).toBeLessThanOrEqual(1000);
    expect(shareOf(runs, ({ dropped }) => dropped.includes(2))).toBeLessThanOrEqual(0.01);
    expect(shareOf(runs, ({ settled }) => settled)).toBeGreaterThanOrEqual(0.9);
  });

  it('seldom drops the cheapest of four equal providers, or settles on another', () => {
    const runs = reports(independent([0.7, 0.7, 0.7, 0.7]), 300, 300, { early: true });
    expect(shareOf(runs, ({ dropped, wrong }) => wrong || dropped.includes(0))).toBeLessThanOrEqual(0.05);
  });

  it('keeps a worse provider that is the pick for its price', () => {
    const runs = reports(independent([0.6, 0.85], [0.01, 0.5]), 300, 100, { early: true, wrong_answer_usd: 1 });
    expect(runs.filter(({ dropped }) => dropped.includes(0))).toEqual([]);
    expect(shareOf(runs, ({ settled, pick }) => settled && pick === 0)).toBeGreaterThanOrEqual(0.9);
  });
});
