import { describe, expect, it } from 'vitest';
import { comparePairs } from '../../src/report/pairs.js';
import { decide } from '../../src/report/verdict.js';
import { sum } from '../../src/stats/describe.js';
import { wilson } from '../../src/stats/intervals.js';
import { seededRandom } from '../../src/stats/random.js';

/** Each provider is `{ name, scores, usd?, ms?, pending? }`. The first `hard` queries are the hard slice. */
function judge(providers, hard = 0) {
  const pairsOn = (end) =>
    comparePairs(
      new Map(
        providers.map(({ name, scores }) => [name, { byQuery: new Map(scores.slice(0, end).entries()), binary: true }]),
      ),
      1,
    );
  const figures = providers.map(({ name, scores, usd = null, ms = 100, pending = 0 }) => ({
    name,
    trials: { answered: scores.length, pending },
    metrics: {
      accuracy: { ...wilson(sum(scores), scores.length), n: scores.length },
      total_cost_usd: { value: usd },
      cost_per_success_usd: { value: usd === null ? null : usd / sum(scores) },
      latency_p50_ms: { value: ms, low: ms - 5, high: ms + 5 },
    },
  }));
  const pairs = pairsOn(undefined);
  return {
    pairs,
    ...decide({ band: 'web', headline: 'accuracy', providers: figures, pairs, hardPairs: pairsOn(hard) }),
  };
}

const rightOn = (n, test) => Array.from({ length: n }, (_, i) => Number(test(i)));
const [better, worse] = [rightOn(100, (i) => i >= 18), rightOn(100, (i) => i < 80)];

describe('the verdict', () => {
  it.each([
    ['cost per success', { usd: 9 }, { usd: 1, ms: 900 }, 'b'],
    ['clear speed, when a price is unknown', { usd: 1, ms: 900 }, {}, 'b'],
    ['the score, when speeds are close', { ms: 110 }, {}, 'a'],
  ])('breaks a tie by %s', (_, a, b, pick) => {
    const verdict = judge([
      { name: 'a', scores: better, ...a },
      { name: 'b', scores: worse, ...b },
    ]);
    expect(verdict).toMatchObject({ pick, tied: [pick === 'a' ? 'b' : 'a'] });
    expect(verdict.reason).toMatch(/gap of up to [\d.]+ points.*about [\d,]+ more queries/);
  });

  it('lets the hard slice decide first', () => {
    expect(
      judge(
        [
          { name: 'a', scores: better, usd: 1 },
          { name: 'b', scores: worse, usd: 9 },
        ],
        18,
      ),
    ).toMatchObject({ pick: 'b', tied: [] });
  });

  it('leaves out a provider with many trials pending, and picks nobody on fewer than 30 queries', () => {
    const stalled = { name: 'c', scores: rightOn(40, () => true), pending: 60 };
    expect(judge([{ name: 'a', scores: better }, { name: 'b', scores: worse }, stalled])).toMatchObject({
      pick: 'a',
      tied: ['b'],
    });
    expect(
      judge([
        { name: 'a', scores: rightOn(29, () => true) },
        { name: 'b', scores: rightOn(29, () => false) },
      ]).pick,
    ).toBeNull();
  });
});

describe('in 2,000 seeded simulations', () => {
  const shareOf = (happens) => {
    const random = seededRandom(7);
    const draw = (n, p) => rightOn(n, () => random() < p);
    return sum(rightOn(2000, () => happens(draw))) / 2000;
  };

  it('five equal providers seldom yield a winning pair', () => {
    const anyWinner = (draw) =>
      judge([...'abcde'].map((name) => ({ name, scores: draw(300, 0.7) }))).pairs.some(({ winner }) => winner);
    expect(shareOf(anyWinner)).toBeLessThanOrEqual(0.06);
  });

  it.each([0, 12])(
    'the cheapest is almost never picked when it is 25 points worse, with %i tied hard queries',
    (hard) => {
      const cheapPicked = (draw) => {
        const tied = draw(hard, 0.5);
        const provider = (name, p, usd) => ({ name, usd, scores: [...tied, ...draw(300 - hard, p)] });
        return (
          judge([provider('cheap', 0.6, 1), provider('good', 0.85, 10), provider('also', 0.85, 12)], hard).pick ===
          'cheap'
        );
      };
      expect(shareOf(cheapPicked)).toBeLessThan(0.01);
    },
  );
});
