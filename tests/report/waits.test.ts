import { expect, it } from 'vitest';
import { blankTrial, keyOf } from '../../src/core/trial.js';
import { waitsOf } from '../../src/report/waits.js';

const failure = { kind: 'timeout' };

/** Each attempt is [step, outcome, its time, when it began, its round]. */
it.each([
  [
    'every attempt, and not the pauses',
    { latenciesMs: [5] },
    [
      ['search', 'again', 100, 0],
      ['search', 'throttled', 2, 900],
      ['search', 'ok', 5, 9000],
    ],
    [107],
  ],
  [
    'a call that failed',
    { failure },
    [
      ['search', 'again', 100],
      ['search', 'error', 100],
    ],
    [200],
  ],
  [
    "each of an agent's searches apart",
    { latenciesMs: [3, 5] },
    [
      ['search b 1', 'again', 100],
      ['search b 1', 'ok', 5],
      ['search c 1', 'error', 40],
    ],
    [3, 105, 40],
  ],
  [
    'no refusal of our key',
    { latenciesMs: [5] },
    [
      ['search', 'held', 50],
      ['search', 'ok', 5],
    ],
    [5],
  ],
  [
    'only the last round of retried errors',
    { latenciesMs: [5], retried: true },
    [
      ['search', 'error', 100],
      ['search', 'ok', 5, 0, 1],
    ],
    [5],
  ],
  [
    "a job's own time, and not its polls again",
    { latenciesMs: [9000] },
    [
      ['search', 'throttled', 10],
      ['search', 'ok', 20],
      ['poll 1', 'ok', 20],
    ],
    [9010],
  ],
  [
    'the time for which a job that never ended was followed',
    { failure },
    [
      ['poll 1', 'ok', 20, 1000],
      ['poll 2', 'ok', 20, 61_000],
    ],
    [60_020],
  ],
])('a wait counts %s', (_, facts, attempts, waits) => {
  const trial = blankTrial({ queryId: 'q', provider: 'p', repeat: 0, region: '' }, 'pending');
  const rows = attempts.map(([step, outcome, latencyMs, startedAt = 0, round = 0]) => ({
    step,
    outcome,
    latencyMs,
    startedAt,
    round,
  }));
  expect(waitsOf({ ...trial, facts: { ...trial.facts, ...facts } }, new Map([[keyOf(trial), rows]]))).toEqual(waits);
});
