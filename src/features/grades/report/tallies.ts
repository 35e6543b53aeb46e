import { oncePer } from '../../../core/collections.js';
import { keyOf } from '../../../core/trial.js';
import { countsIn } from '../../../report/scores.js';
import type { Tally } from '../../../report/tally.js';
import { CAUSE_LABELS, MISS_CAUSES, type MissCause } from '../causes.js';
import { missesOf } from './misses.js';

export const GRADE_KEYS = ['0', '1', '2', '3'] as const;
const RESULTS = {
  all: 'Any',
  '3': 'Grade 3',
  '2': 'Grade 2',
  '1': 'Grade 1',
  '0': 'Grade 0',
  unjudged: 'Unjudged',
  duplicate: 'Duplicate',
};

/** The results in the pool. Grade 3 stands for any above it too. */
export const results: Tally<keyof typeof RESULTS> = {
  name: 'results',
  title: 'Results',
  unit: 'result',
  labels: RESULTS,
  count:
    (_, key) =>
    ({ state, facts: { grading } }) => {
      const hits = state === 'pending' ? [] : (grading?.hits ?? []);
      if (key === 'all') return hits.length;
      if (key === 'duplicate') return hits.length - new Set(hits.map(({ group }) => group)).size;
      return hits.filter(({ grade }) => (grade === null ? 'unjudged' : String(Math.min(3, grade))) === key).length;
    },
};

/** By the trial's key. */
export const missesIn = oncePer(missesOf);

/** Trials that fell short, by the cause or by whose fault it is. */
export const misses: Tally<MissCause | 'all' | 'provider' | 'ours'> = {
  name: 'misses',
  title: 'Misses',
  labels: { all: 'Any cause', provider: "Provider's fault", ours: 'Our fault', ...CAUSE_LABELS },
  count(data, key) {
    const [found, counts] = [missesIn(data), countsIn(data)];
    return (trial) => {
      const cause = trial.score === 1 || !counts(trial) ? undefined : found.get(keyOf(trial))?.cause;
      return cause !== undefined && (key === 'all' || key === cause || key === MISS_CAUSES[cause]);
    };
  },
};
