import { describe, expect, it } from 'vitest';
import { DEFAULT_DECISION } from '../../../src/config/decision.js';
import { heatOf } from '../../../src/features/tuning/race/heats.js';
import { stopsOf } from '../../../src/report/decision/stops.js';
import { verdictOn } from '../../../src/report/decision/verdict.js';
import { waryOf } from '../../../src/report/decision/wary.js';
import { candidate, contestOf } from './simulate.js';

const rightOn = (n, test) => Array.from({ length: n }, (_, i) => Number(test(i)));
const first = (k, n = 100) => rightOn(n, (i) => i < k);
const last = (k, n = 100) => rightOn(n, (i) => i >= n - k);
const taking = (ms) => ({ value: ms, low: ms - 5, high: ms + 5 });

function judge(candidates, settings = {}, more = {}) {
  const queries = candidates[0].scores.map((_, i) => ({ id: `q${i}`, query: `question ${i}` }));
  const usdPerQuery = new Map(candidates.map(({ name, price }) => [name, price]));
  const setting = { runId: 'r1', headline: 'accuracy', queries, unasked: 0, usdPerQuery };
  const band = { band: 'web', contest: contestOf(candidates, more), setting, providers: [], pairs: [] };
  return verdictOn(band, { ...DEFAULT_DECISION, ...settings });
}

describe('the pick', () => {
  it.each([
    ['the cheapest within the margin', [9, 100], [1, 900], 'b'],
    ['the clearly faster, when a price is unknown', [1, 900], [null, 100], 'b'],
    ['the higher score, when prices are equal and speeds close', [1, 110], [1, 100], 'a'],
  ])('is %s', (_, [aUsd, aMs], [bUsd, bMs], pick) => {
    const both = [
      candidate('a', last(82), aUsd, { p50: taking(aMs) }),
      candidate('b', first(80), bUsd, { p50: taking(bMs) }),
    ];
    expect(judge(both)).toMatchObject({ pick, status: 'open' });
  });

  it('is not a cheaper provider that no test has shown to be worse', () => {
    const verdict = judge([candidate('a', last(80), 9), candidate('b', first(70), 1)]);
    expect(verdict).toMatchObject({ pick: 'a', status: 'open', rival: 'b', next: { providers: ['a', 'b'] } });
    expect(verdict.next.usd).toBe(10 * verdict.next.queries);
    expect(judge([candidate('a', last(80), 9), candidate('b', first(70), 1)], { margin_points: 10 }).pick).toBe('b');
  });

  it('changes at the values of a wrong answer that the verdict names', () => {
    const field = [
      candidate('low', first(50), 0.01),
      candidate('mid', first(79), 0.068),
      candidate('top', first(80), 0.1),
    ];
    const { pick, break_even } = judge(field);
    expect(pick).toBe('mid');
    expect(break_even).toEqual([
      { wrong_answer_usd: expect.closeTo(0.2), side: 'below', pick: 'low' },
      { wrong_answer_usd: expect.closeTo(3.2), side: 'above', pick: 'top' },
    ]);
    const picks = [0.19, 0.21, 3.1, 3.3].map((wrong_answer_usd) => judge(field, { wrong_answer_usd }).pick);
    expect(picks).toEqual(['low', 'mid', 'mid', 'top']);
  });

  it('is never one that the hard queries, the limit on waits or its own failures put out', () => {
    const field = [
      candidate('easy', first(90), 1),
      candidate('slow', first(90), 1, { p95: taking(2000) }),
      candidate('dead', first(0), 0),
      candidate('sound', first(80), 9),
    ];
    const hardWins = [
      { winner: 'sound', loser: 'easy' },
      { winner: 'slow', loser: 'sound' },
    ];
    const verdict = judge(field, { max_p95_ms: 1500, wrong_answer_usd: 0.1 }, { hardWins });
    expect(verdict.pick).toBe('sound');
    expect(verdict.reason).toMatch(/dead is left out: it succeeded on no query.*slow .* 2000 ms.*easy .* hard queries/);
  });

  it('needs 30 graded queries, and says what would give them', () => {
    const verdict = judge([candidate('a', first(29, 29), 1), candidate('b', first(1, 29), 1)]);
    expect(verdict).toMatchObject({ pick: null, status: 'open', next: { queries: 1, usd: 2 } });
  });

  it('gains nothing from an unknown price', () => {
    const priced = candidate('priced', first(900, 1000), 0.01);
    const under = (k) => judge([priced, candidate('secret', first(k, 1000), null)], { wrong_answer_usd: 1 });
    expect(under(500)).toMatchObject({ pick: 'priced', status: 'settled' });
    expect(under(900)).toMatchObject({ status: 'open', reason: expect.stringContaining('price of secret is unknown') });
  });
});

describe('a verdict stays open', () => {
  it('while two providers have merely agreed on a few queries', () => {
    const agreeing = (n) => judge([candidate('a', first(n / 2, n), 1), candidate('b', first(n / 2, n), 2)]);
    expect(agreeing(60).status).toBe('open');
    expect(agreeing(200)).toMatchObject({ status: 'settled', next: null, at_risk: expect.closeTo(0.0165, 3) });
  });

  it.each([200, 20])('if the ungraded trials of a provider with %i graded ones could change the pick', (graded) => {
    const scoresWith = (rest) => first(graded / 2, 400).map((score, i) => (i < graded ? score : rest));
    const ungraded = { wrong: scoresWith(0), right: scoresWith(1) };
    const verdict = judge([
      candidate('a', first(150, 400), 1),
      candidate('b', scoresWith(Number.NaN), 1, { ungraded }),
    ]);
    expect(verdict).toMatchObject({ pick: 'a', status: 'open', rival: 'b', next: null });
    expect(verdict.reason).toContain('ungraded trials of b are all right');
  });

  it('if corrected scores, which are too uncertain to follow, give another pick', () => {
    const corrected = (k, doubt) => ({ corrected: { scores: first(k, 400), doubt } });
    const under = (doubt, both = true) =>
      judge([
        candidate('a', first(300, 400), 1, both && corrected(300, doubt)),
        candidate('b', first(260, 400), 1, corrected(340, doubt)),
      ]);
    expect(under(2000)).toMatchObject({ pick: 'a', status: 'open', corrected: false, rival: 'b' });
    expect(under(50)).toMatchObject({ pick: 'b', status: 'settled', corrected: true });
    expect(under(50, false)).toMatchObject({ pick: 'a', status: 'open', corrected: false });
  });

  it('and says to stop, where settling it costs more than a year could save', () => {
    const field = [candidate('a', last(80), 0.01), candidate('b', first(75), 0.01)];
    const at = (tasks_per_month) => judge(field, { wrong_answer_usd: 0.1, tasks_per_month });
    expect(at(10)).toMatchObject({ status: 'open', next: null, reason: expect.stringContaining('stop and take a') });
    expect(at(1e6).next.queries).toBeGreaterThan(100);
  });
});

describe('a flattered score', () => {
  /** It is right on the first `right` of 400 queries, and ungraded from `graded` on. */
  function gapped(right, graded) {
    const withRest = (rest) => first(right, 400).map((score, i) => (i < graded ? score : rest));
    const own = candidate('lucky', withRest(Number.NaN), 1, { ungraded: { wrong: withRest(0), right: withRest(1) } });
    return { ...own, wary: waryOf(own, withRest(0)) };
  }
  const steady = (right) => candidate('steady', last(right, 400), 1);

  it.each([{}, { wrong_answer_usd: 10 }])('is not the pick, under %o', (settings) => {
    const verdict = judge([gapped(252, 300), steady(276)], { current: 'lucky', ...settings });
    expect(verdict).toMatchObject({ pick: 'steady', status: 'open', rival: 'lucky', next: null, break_even: [] });
    expect(verdict.change.difference.value).toBeCloseTo(0.06);
    expect(verdict.at_risk).toBeGreaterThan(0.25);
  });

  it('settles nothing that the whole figure would leave open', () => {
    expect(judge([gapped(200, 300), steady(180)])).toMatchObject({ pick: 'lucky', status: 'open', rival: null });
    expect(judge([gapped(290, 300), steady(180)])).toMatchObject({ pick: 'lucky', status: 'settled' });
  });

  it('ends no run early, and wins no race', () => {
    const contest = contestOf([gapped(252, 260), steady(276)], { anytime: true });
    expect(stopsOf(contest, DEFAULT_DECISION)).toEqual({ dropped: [], ended: false });
    expect(heatOf(contest, DEFAULT_DECISION)).toMatchObject({ leader: 'steady', dropped: [] });
  });

  it('puts nobody out on the hard queries by chance', () => {
    const long = candidate('long', first(364, 400), 1);
    const field = [{ ...long, wary: waryOf(long, undefined, Array(400).fill(0.88)) }, steady(312)];
    const hardWins = [{ winner: 'long', loser: 'steady' }];
    expect(judge(field, {}, { hardWins })).toMatchObject({ pick: 'steady', status: 'open' });
  });

  it('still wins by what is left when chance is taken out', () => {
    const wordy = candidate('wordy', first(360, 400), 1);
    const wary = waryOf(wordy, undefined, Array(400).fill(0.2));
    expect(wary.flatteredBy).toBe('chance');
    expect(judge([{ ...wordy, wary }, steady(280)])).toMatchObject({ pick: 'wordy', status: 'settled' });
  });
});

it.each([
  [10, 'open'],
  [40, 'open'],
  [400, 'settled'],
])('two providers that agree on 1,200 queries in %i clusters leave the verdict %s', (clusters, status) => {
  const units = Array.from({ length: 1200 }, (_, i) => ({ weight: 1, cluster: i % clusters, ahead: 1 }));
  const both = [1, 2].map((price) => candidate(`at ${price}`, first(900, 1200), price, { units }));
  expect(judge(both).status).toBe(status);
});

describe('early stopping does not rest on a leader', () => {
  const stops = (leader, settings, hard) =>
    stopsOf(
      contestOf([candidate('a', last(90), 1, leader), candidate('b', first(40), 1)], { anytime: true }),
      { ...DEFAULT_DECISION, ...settings },
      hard,
    );
  const NONE = { dropped: [], ended: false };

  it('whose wait may yet pass the limit', () => {
    expect(stops({}, { max_p95_ms: 200 })).toEqual({ dropped: [{ provider: 'b', behind: 'a' }], ended: true });
    expect(stops({ p95: { value: 150, low: 100, high: 300 } }, { max_p95_ms: 200 })).toEqual(NONE);
  });

  it('that trails on the hard queries', () => {
    expect(stops({}, {}, first(4).map(Boolean))).toEqual(NONE);
  });
});
