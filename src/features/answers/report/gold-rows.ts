import { statesGold } from '../../../core/query.js';
import type { RunData } from '../../../report/data.js';
import { UNKNOWN } from '../../../report/metrics.js';
import { headlineTrials } from '../../../report/scores.js';
import { figuresOn } from '../../../report/slices.js';
import type { Tally } from '../../../report/tally.js';
import type { Metric } from '../../../report/types.js';

/** The queries that have literal gold, or criteria that were found to state the fact. */
function goldRows({ queries, trials }: RunData): Set<string> {
  const stated = trials.filter(({ facts }) => facts.answerBasis === 'gold').map(({ queryId }) => queryId);
  return new Set([...stated, ...[...queries.values()].filter(statesGold).map(({ id }) => id)]);
}

export const onGold: Tally<''> = {
  name: 'gold',
  title: 'Rows with gold',
  unit: 'query',
  headlineOnly: true,
  metrics: /^accuracy_on_gold$/,
  count(data) {
    const gold = goldRows(data);
    return ({ queryId, score }) => score !== null && gold.has(queryId);
  },
};

/** By provider, where accuracy mixes rows that have gold with rows that were judged by weaker means. */
export function accuracyOnGold(data: RunData): Record<string, Record<string, Metric>> | undefined {
  if (data.scoring.headline !== 'accuracy') return undefined;
  const [gold, trials] = [goldRows(data), headlineTrials(data)];
  const scored = [...trials.values()].flat().filter(({ score }) => score !== null);
  if (new Set(scored.map(({ queryId }) => gold.has(queryId))).size < 2) return undefined;
  return Object.fromEntries(
    figuresOn(data, trials, gold).map(({ name, metrics: { accuracy = UNKNOWN } }) => [
      name,
      { accuracy_on_gold: accuracy },
    ]),
  );
}
