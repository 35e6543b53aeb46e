import type { RunData } from '../../report/data.js';
import { exact } from '../../report/metrics.js';
import type { Addition } from '../../report/part.js';
import { headlineTrials } from '../../report/scores.js';
import { quantile } from '../../stats/describe.js';

export function medianAges(data: RunData): Addition<object>['metrics'] {
  if (!data.trials.some(({ facts }) => facts.ages)) return undefined;
  const medians = [...headlineTrials(data)].map(([name, trials]) => {
    const dated = trials.filter(({ state, facts }) => state !== 'pending' && facts.ages?.length);
    const ages = dated.flatMap(({ facts }) => facts.ages ?? []).sort((a, b) => a - b);
    const queries = new Set(dated.map(({ queryId }) => queryId)).size;
    return [name, { median_result_age_days: exact(ages.length > 0 ? quantile(ages, 0.5) : null, queries) }];
  });
  return Object.fromEntries(medians);
}
