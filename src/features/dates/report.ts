import type { RunData } from '../../report/data.js';
import { exact } from '../../report/metrics.js';
import type { Addition } from '../../report/part.js';
import { headlineTrials } from '../../report/scores.js';
import type { Count, Tally } from '../../report/tally.js';
import { quantile } from '../../stats/describe.js';

const isDated: Count = ({ state, facts }) => state !== 'pending' && Boolean(facts.ages?.length);

export const dated: Tally = {
  name: 'dated',
  title: 'Dated results',
  headlineOnly: true,
  metrics: /^median_result_age_days$/,
  count: () => isDated,
};

export function medianAges(data: RunData): Addition<object>['metrics'] {
  if (!data.trials.some(({ facts }) => facts.ages)) return undefined;
  const medians = [...headlineTrials(data)].map(([name, trials]) => {
    const own = trials.filter(isDated);
    const ages = own.flatMap(({ facts }) => facts.ages ?? []).sort((a, b) => a - b);
    const queries = new Set(own.map(({ queryId }) => queryId)).size;
    return [name, { median_result_age_days: exact(ages.length > 0 ? quantile(ages, 0.5) : null, queries) }];
  });
  return Object.fromEntries(medians);
}
