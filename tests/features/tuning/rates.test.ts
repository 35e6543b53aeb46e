import { describe, expect, it } from 'vitest';
import { DEFAULT_DECISION } from '../../../src/config/decision.js';
import { heatOf } from '../../../src/features/tuning/race/heats.js';
import { candidate, contestOf } from '../../report/decision/simulate.js';
import { describeWithData, sharedData } from '../../support/needs.js';
import { figuresOf, independent, realSetups } from './simulate.js';

describeWithData('tuning nine real setups', () => {
  it('costs at most 35% of running everything, and picks at most 1 point behind the best', () => {
    const { spent, winnerBehind, pickBehind } = figuresOf(realSetups(sharedData('outcomes')), 300);
    expect(spent).toBeLessThanOrEqual(0.35);
    expect(Math.max(winnerBehind, pickBehind)).toBeLessThanOrEqual(0.01);
  });
});

it("gives a true figure for the winner of 24 equal setups, which the race's own figure flatters", () => {
  const { covered, error, raceError } = figuresOf(independent(Array(24).fill(0.6), Array(24).fill(0.01)), 300);
  expect(covered).toBeGreaterThanOrEqual(0.93);
  expect(Math.abs(error)).toBeLessThanOrEqual(0.005);
  expect(raceError).toBeGreaterThan(0.03);
});

describe('a round of the race', () => {
  const rightOn = (n) => Array.from({ length: 1000 }, (_, at) => Number(at < n));
  const dropped = (candidates, settings) =>
    heatOf(contestOf(candidates), { ...DEFAULT_DECISION, ...settings }).dropped.map(({ provider }) => provider);
  const [dear, cheap] = [candidate('dear', rightOn(800), 0.1), candidate('cheap', rightOn(700), 0.01)];

  it('drops what the decision settings rule out, and so not always the lower score', () => {
    expect(dropped([dear, cheap])).toEqual(['cheap']);
    expect(dropped([dear, cheap], { margin_points: 15 })).toEqual(['dear']);
    expect(dropped([dear, cheap], { wrong_answer_usd: 0.2 })).toEqual(['dear']);
    expect(dropped([{ ...dear, p95: { value: 900, low: 800, high: 990 } }, cheap], { max_p95_ms: 500 })).toEqual([
      'dear',
    ]);
  });

  it('keeps a setup whose ungraded trials could close the gap', () => {
    expect(dropped([dear, { ...cheap, ungraded: { wrong: rightOn(700), right: rightOn(800) } }])).toEqual([]);
  });
});
