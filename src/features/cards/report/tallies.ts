import { countsIn } from '../../../report/scores.js';
import type { Tally } from '../../../report/tally.js';
import type { Level } from '../card/card.js';

/** Scored trials by level. A failed search has no level, and scores 0. As everywhere, failures count on unanswerable queries too. */
export const levels: Tally<Lowercase<Level> | 'failed'> = {
  name: 'levels',
  title: 'Level',
  labels: { complete: 'Complete', partial: 'Partial', related: 'Related', irrelevant: 'Irrelevant', failed: 'Failed' },
  count: (data, level) => (trial) => {
    const { queryId, score, facts } = trial;
    if (score === null || facts.card === undefined || !countsIn(data)(trial)) return false;
    return facts.level
      ? facts.level.toLowerCase() === level && !data.queries.get(queryId)?.unanswerable
      : level === 'failed';
  },
};
