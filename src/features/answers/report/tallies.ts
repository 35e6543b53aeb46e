import type { Tally } from '../../../report/tally.js';

/** `flagged` is a trial with a result that looks like the answer key. `clean` is a query on which no trial has one. */
export const leaks: Tally<'flagged' | 'clean'> = {
  name: 'leaks',
  title: 'Answer keys',
  unit: 'query',
  labels: { flagged: 'Possibly leaked', clean: 'On the other queries' },
  count({ trials }, key) {
    const flagged = new Set(trials.filter(({ facts }) => facts.leaks?.length));
    const queries = new Set([...flagged].map(({ queryId }) => queryId));
    return (trial) => (key === 'flagged' ? flagged.has(trial) : queries.size > 0 && !queries.has(trial.queryId));
  },
};
