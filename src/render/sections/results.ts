import { groupBy } from '../../core/collections.js';
import { TRIAL_STATES } from '../../core/trial.js';
import { count, dollars } from '../../core/words.js';
import { labelOf, nameOf } from '../../report/catalog.js';
import { calls } from '../../report/tallies.js';
import type { ProviderReport, Report } from '../../report/types.js';
import {
  type Block,
  list,
  metricCell,
  metricTable,
  noted,
  paragraph,
  providerCell,
  quiet,
  type Section,
  section,
  table,
  tallyCell,
} from '../document.js';
import { sampleNote } from './sample.js';

export function warningsSection({ warnings }: Report): Section {
  return section('warnings', 'Warnings', list(warnings.map(({ message }) => message)));
}

function headlineTable(providers: ProviderReport[], headline: string, weighted: boolean): Block[] {
  const rows = providers.map(({ name, metrics, baseline }) => [
    { text: baseline ? `${name} (baseline)` : name, provider: name },
    { ...metricCell(headline, metrics[headline]), bar: metrics[headline] },
    ...(weighted ? [metricCell(headline, metrics[`${headline}_unweighted`])] : []),
    String(metrics[headline]?.n ?? 0),
  ]);
  return table(['Provider', labelOf(headline), ...(weighted ? ['Unweighted'] : []), 'Queries'], rows);
}

export function headlineSection(report: Report): Section {
  const { providers, sample } = report;
  const { headline } = report.run;
  const bands = groupBy(providers, ({ band }) => band);
  const blocks = [...bands].flatMap(([band, own]): Block[] => [
    ...(bands.size > 1 ? [paragraph(`Band ${band}`)] : []),
    ...headlineTable(own, headline, sample.weighted),
  ]);
  return section('headline', `${labelOf(headline)}, with 95% intervals`, blocks, sampleNote(report));
}

export function trialsSection({ providers }: Report): Section {
  const states = TRIAL_STATES.filter((state, index) => index < 3 || providers.some(({ trials }) => trials[state] > 0));
  const rows = providers.map(({ name, trials, throttled, retried_calls }) => [
    providerCell(name),
    ...states.map((state) => ({
      text: String(trials[state]),
      trials: { state, opens: count(trials[state], 'trial') },
    })),
    tallyCell(calls, 'throttled', throttled),
    tallyCell(calls, 'retried', retried_calls),
  ]);
  const failures = providers.flatMap(({ name, failures }) =>
    failures.map(({ kind, trials, example }) => `${name}, ${kind} in ${count(trials, 'trial')}, such as: ${example}`),
  );
  const columns = ['Provider', ...states.map(labelOf), 'Throttled', 'Calls retried'];
  return section('trials', 'Trials', table(columns, rows), list(failures));
}

export function costSection({ providers, judging_cost_usd, unstored_cost_usd }: Report): Section {
  const billsDiffer = providers.some(
    ({ metrics }) => metrics.search_cost_usd?.value !== metrics.search_list_cost_usd?.value,
  );
  const blocks = [
    ...metricTable(
      providers.filter(({ baseline }) => !baseline),
      [
        'wait_p50_ms',
        'wait_p95_ms',
        'latency_p50_ms',
        'latency_p95_ms',
        'latency_mean_ms',
        'list_usd_per_1k',
        'search_usd_per_1k_correct',
      ],
    ),
    ...metricTable(providers, [
      'search_cost_usd',
      ...(billsDiffer ? ['search_list_cost_usd'] : []),
      'search_credits',
      'fetch_cost_usd',
      'answer_cost_usd',
      'total_cost_usd',
      'cost_per_success_usd',
    ]),
  ];
  if (judging_cost_usd !== 0) blocks.push(quiet(`Judging cost: ${dollars(judging_cost_usd)}, charged to no provider.`));
  if (unstored_cost_usd)
    blocks.push(quiet(`Calls that could not be stored: up to ${dollars(unstored_cost_usd)}, charged to no provider.`));
  return { id: 'cost', title: 'Speed and cost', blocks };
}

export function unanswerableSection({ unanswerable, run }: Report): Section {
  const providers = unanswerable?.providers ?? [];
  const scored = providers.some(({ metrics }) => metrics[run.headline]?.n);
  const note = `${count(unanswerable?.queries ?? 0, 'query has', 'queries have')} no answer, and the right outcome is to say so. They are no part of the ${nameOf(run.headline)} above.`;
  const blocks = scored ? metricTable(providers, [run.headline], { among: 'unanswerable' }) : [];
  return section('unanswerable', 'Unanswerable queries', noted(blocks, note));
}

export function regionsSection({ regions }: Report): Section {
  const blocks = regions.flatMap(({ region, providers }): Block[] => [
    paragraph(`From ${region}:`),
    ...metricTable(providers, ['latency_p50_ms', 'latency_p95_ms', 'latency_mean_ms'], { region }),
  ]);
  return { id: 'regions', title: 'Latency by region', blocks };
}
