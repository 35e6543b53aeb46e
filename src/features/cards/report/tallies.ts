import type { Tally } from '../../../report/tally.js';
import type { Level } from '../card/card.js';

/** Scored trials by level. A failed search has no level, and scores 0. */
export const levels: Tally<Lowercase<Level> | 'failed'> = {
  name: 'levels',
  title: 'Level',
  headlineOnly: true,
  labels: { complete: 'Complete', partial: 'Partial', related: 'Related', irrelevant: 'Irrelevant', failed: 'Failed' },
  count:
    (_, level) =>
    ({ score, facts }) =>
      score !== null && facts.card !== undefined && (facts.level?.toLowerCase() ?? 'failed') === level,
};
