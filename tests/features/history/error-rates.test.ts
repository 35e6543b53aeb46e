import { describe, expect, it } from 'vitest';
import { rateOf, simulatedMoves, simulatedPolicies } from './simulate.js';

const recommends = (options, kind) => (random) =>
  simulatedPolicies(random, options).some((policy) => policy.recommended && (!kind || policy.kind === kind));

describe('policies', () => {
  it.each([
    ['2 providers, 2 types, 100 queries', { providers: 2, types: 2, queries: 100 }, 2],
    ['2 providers, 20 types, 600 queries', { providers: 2, types: 20, queries: 600 }, 1],
    ['4 providers, 5 types, 500 queries', { providers: 4, types: 5, queries: 500 }, 1],
    ['10 providers, 12 types, 360 queries', { providers: 10, types: 12, queries: 360 }, 0.25],
    ['3 bands of 3 providers', { providers: 3, types: 4, queries: 200, bands: 3 }, 0.5],
    ['3 repeats', { providers: 3, types: 4, queries: 80, repeats: 3 }, 0.25],
    ['prices from $1 to $16', { providers: 3, types: 3, queries: 1000, price: (at) => 4 ** at }, 0.5],
    [
      'one provider better at all types',
      { providers: 3, types: 5, queries: 500, chance: (at) => (at ? 0.7 : 0.75) },
      1,
    ],
  ])('are seldom recommended on noise: %s', (name, options, effort) => {
    expect(rateOf(`Policy on noise, ${name}`, recommends(options), effort)).toBeLessThanOrEqual(0.05);
  });

  it('finds that each of two providers is better at its own types', () => {
    const options = { providers: 4, types: 4, queries: 500, chance: (at, type) => (at === type % 2 ? 0.85 : 0.65) };
    expect(rateOf('Planted advantage of 20 points', recommends(options, 'by_type'), 0.5)).toBeGreaterThan(0.8);
  });

  it('finds a cheap provider that declines when it does not know', () => {
    const options = {
      providers: 3,
      types: 1,
      queries: 300,
      price: (at) => (at ? 8 : 1),
      chance: (at) => (at ? 0.8 : 0.6),
      unusable: (right, _, at) => at === 0 && !right,
    };
    expect(rateOf('Planted fallback', recommends(options, 'fallback'), 0.5)).toBeGreaterThan(0.9);
  });
});

describe('regressions', () => {
  it.each([
    ['1 provider, 50 queries', { providers: 1, queries: 50 }, 5],
    ['4 providers, 500 queries', { providers: 4, queries: 500 }, 1],
    ['20 providers, 200 queries', { providers: 20, queries: 200 }, 1],
    ['3 repeats', { providers: 2, queries: 50, repeats: 3 }, 0.5],
    ['stopped at the worst moment', { providers: 2, queries: 500, stoppedEarly: true }, 1],
  ])('are seldom flagged on noise: %s', (name, options, effort) => {
    const flagged = (random) => simulatedMoves(random, options).includes('down');
    expect(rateOf(`Regression on noise, ${name}`, flagged, effort)).toBeLessThanOrEqual(0.05);
  });

  it.each([0.1, 0.15])('finds a planted drop of %d', (drop) => {
    const found = (random) => simulatedMoves(random, { providers: 4, queries: 500, drop })[0] === 'down';
    expect(rateOf(`Planted drop of ${drop * 100} points`, found, 0.5)).toBeGreaterThan(0.8);
  });
});
