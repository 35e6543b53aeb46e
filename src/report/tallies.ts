import { isMade } from '../core/trial.js';
import type { RunData } from './data.js';
import { isMeasured } from './metrics.js';

import type { AnyTally, Tally } from './tally.js';
import { retriedCalls, throttledCalls, waitsOf } from './waits.js';

// What every report counts.

export const calls: Tally<'throttled' | 'retried'> = {
  name: 'calls',
  title: 'Calls',
  unit: 'call',
  labels: { throttled: 'Throttled', retried: 'Retried' },
  count:
    ({ attempts }, key) =>
    (trial) =>
      (key === 'throttled' ? throttledCalls : retriedCalls)([trial], attempts),
};

const failed: Tally = {
  name: 'failed',
  title: 'Failed',
  count: () => (trial) => trial.state !== 'pending' && trial.facts.failure !== undefined,
};

const timed: Tally = {
  name: 'timed',
  title: 'Timed',
  unit: 'call',
  metrics: /^latency_/,
  count: () => (trial) => trial.facts.latenciesMs.length,
};

const waited: Tally = {
  name: 'waited',
  title: 'Waited for',
  metrics: /^wait_/,
  count:
    ({ attempts }) =>
    (trial) =>
      trial.state !== 'pending' && waitsOf(trial, attempts).length > 0,
};

const made: Tally = { name: 'made', title: 'Made', metrics: /_(usd|usd_per_1k|credits)$/, count: () => isMade };

/** The key is a measure's name. Any other figure, such as one corrected by people's labels, rests on the headline. */
const measured: Tally = {
  name: 'measured',
  title: 'Measured',
  headlineOnly: true,
  count(data, metric) {
    const own = isMeasure(data, metric) ? metric : undefined;
    return (trial) => isMeasured(trial, own);
  },
};

function isMeasure({ trials, scoring }: RunData, metric: string): boolean {
  return metric !== scoring.headline && trials.some(({ facts }) => Object.hasOwn(facts.measures, metric));
}

export function talliesOf({ registry }: RunData): AnyTally[] {
  return [...registry.features.flatMap(({ tallies = [] }) => tallies), calls, failed, timed, waited, made];
}

/** The tally that counts the trials behind a metric. Its key is the metric's name. */
export function tallyBehind(data: RunData, metric: string): AnyTally {
  return (!isMeasure(data, metric) && talliesOf(data).find(({ metrics }) => metrics?.test(metric))) || measured;
}
