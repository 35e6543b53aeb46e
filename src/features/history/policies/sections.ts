import { groupBy } from '../../../core/collections.js';
import { count, listOf, percent } from '../../../core/words.js';
import {
  type Block,
  type Cell,
  formatMetric,
  list,
  noted,
  type Section,
  section,
  table,
} from '../../../render/document.js';
import { tallyLink } from '../../../render/links.js';
import { labelOf } from '../../../report/catalog.js';
import type { Report } from '../../../report/types.js';
import type { Policy, PolicyFigures } from './policies.js';
import { FOLDS } from './rules.js';
import { policyKey, policyTrials } from './tally.js';

const NAMES: Record<Policy['kind'], string> = { by_type: 'One per type', fallback: 'Cheap first, with a fallback' };

function bandBlocks(policies: Policy[], headline: string, named: boolean): Block[] {
  const [first] = policies;
  if (!first) return [];
  const { band, n, best_single, left_out } = first;
  const row = (name: string, figures: PolicyFigures, advice: string, key: string): Cell[] => [
    name,
    ...[
      formatMetric(headline, figures.score),
      formatMetric('cost_per_success_usd', figures.cost_per_success_usd),
      formatMetric('latency_p95_ms', figures.latency_p95_ms),
    ].map((text) => ({ text, trials: tallyLink(policyTrials, key, n) })),
    advice,
  ];
  const rows = [
    row(`${best_single.name} alone`, best_single, '', policyKey(first, best_single.name)),
    ...policies.map((policy) =>
      row(NAMES[policy.kind], policy.figures, policy.recommended ? 'yes' : 'no', policyKey(policy)),
    ),
  ];
  const items = policies.map((policy) => {
    const rate = policy.kind === 'fallback' ? ` That happens on ${percent(policy.fallback_rate)} of queries.` : '';
    return `${NAMES[policy.kind]}: ${policy.recommended ? '' : 'not '}recommended. ${policy.reason} ${policy.recommended ? 'The rule' : 'The best rule found'}: ${policy.rule}${rate}`;
  });
  const without = left_out.length > 0 ? ` Left out, with too few of them or no success: ${listOf(left_out)}.` : '';
  const columns = [
    named ? `Policy (${band})` : 'Policy',
    labelOf(headline),
    'Cost per success',
    'p95 latency',
    'Recommended',
  ];
  const note = `On the ${count(n, 'query', 'queries')} graded for every provider.${without}`;
  return noted([...table(columns, rows), ...list(items)], note);
}

export function policiesSection({ policies = [], verdicts, run, early_stopping }: Report): Section {
  const blocks = [...groupBy(policies, ({ band }) => band).values()].flatMap((own) =>
    bandBlocks(own, run.headline, verdicts.length > 1),
  );
  const stopped = early_stopping
    ? ' Early stopping leaves few queries and a cautious test: to weigh policies, run without it.'
    : '';
  const text = `Replayed from this run, with no new call. Each query is scored by a rule chosen on the other ${FOLDS - 1} of ${FOLDS} folds. Latency here includes failed calls.${stopped}`;
  return section('policies', 'Using two providers', noted(blocks, text));
}
