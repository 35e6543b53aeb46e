import type { VNode } from 'preact';
import { groupBy } from '../../core/collections.js';
import { count } from '../../core/words.js';
import { labelOf } from '../../report/catalog.js';
import type { Verdict } from '../../report/decision/types.js';
import type { TrialFilter } from '../../report/filter.js';
import type { ProviderReport, Report } from '../../report/types.js';
import { formatMetric, formatValue } from '../document.js';
import { countOf, metricLink } from '../links.js';
import { sampleNote } from '../sections/sample.js';
import { adviceBlocks } from '../sections/verdict.js';
import { BlockView, Figure } from './blocks.js';
import { Interval, IntervalAxis, type Ticks, ticksAround } from './interval.js';
import { Provider } from './provider.js';
import { Behind } from './surroundings.js';
import { Table } from './table.js';

const COLUMNS: { metric: string; label: string; sort?: TrialFilter['sort'] }[] = [
  { metric: 'wait_p50_ms', label: 'Median wait', sort: 'slowest' },
  { metric: 'wait_p95_ms', label: 'p95 wait', sort: 'slowest' },
  { metric: 'cost_per_success_usd', label: 'Cost per success' },
];

/** Best first. */
export function ranked({ providers, run }: Report): ProviderReport[] {
  const score = ({ metrics }: ProviderReport): number => metrics[run.headline]?.value ?? -1;
  return providers.toSorted((a, b) => score(b) - score(a));
}

/** What each headline measures, for a reader who has not met it. K stands for its depth. */
const MEANINGS: Record<string, string> = {
  'ar@K': 'the share of queries where one of the first K results holds the answer',
  'hit@K': 'the share of queries where one of the first K results is good enough, and from an acceptable source',
  accuracy: 'the share of queries that were answered correctly',
  card_score: "how well the answers met each query's scoring card, on average",
  claims_backed: 'the share of all claims that a cited page bears out',
  claims_supported: 'the share of checked claims that the cited pages bear out',
  url_validity: 'the share of cited pages that exist, of those that could be decided',
};

function meaningOf(headline: string): string {
  const [, depth = ''] = headline.split('@');
  const meaning = MEANINGS[headline.replace(/@\d+$/, '@K')]?.replace('K', depth);
  return meaning ? `${labelOf(headline)} is ${meaning}. ` : '';
}

function heading({ pick, status }: Verdict, alone: boolean): string {
  if (pick === null) return 'No winner can be named';
  if (alone) return `Only ${pick} was tested`;
  return status === 'settled' ? `${pick} comes out ahead` : `${pick} is the pick so far`;
}

function standingOf({ name, baseline }: ProviderReport, verdict: Verdict | undefined): string | null {
  if (baseline) return 'baseline';
  if (verdict?.left_out.some(({ provider }) => provider === name)) return 'out';
  return verdict?.pick === name ? 'pick' : verdict?.tied.includes(name) ? 'tied' : null;
}

interface BandProps {
  providers: ProviderReport[];
  headline: string;
  verdict: Verdict | undefined;
  ticks: Ticks;
}

function Leaderboard({ providers, headline, verdict, ticks }: BandProps): VNode {
  const unweighted = `${headline}_unweighted`;
  const weighted = providers.some(({ metrics }) => unweighted in metrics);
  return (
    <Table label={`${labelOf(headline)}, speed and cost`} class="leaderboard">
      <thead>
        <tr>
          <th scope="col">Provider</th>
          <th scope="col" class="number">
            {labelOf(headline)} <small>95% interval</small>
          </th>
          <td class="drawn">
            <IntervalAxis ticks={ticks} />
          </td>
          {[...(weighted ? ['Unweighted'] : []), ...COLUMNS.map(({ label }) => label), 'Errors', 'Queries'].map(
            (label) => (
              <th key={label} scope="col" class="number minor">
                {label}
              </th>
            ),
          )}
        </tr>
      </thead>
      <tbody>
        {providers.map((row) => {
          const { name: provider, metrics, trials } = row;
          const link = (metric: string, sort?: TrialFilter['sort']) =>
            metrics[metric] && metricLink(metric, metrics[metric], { provider, sort });
          const standing = standingOf(row, verdict);
          return (
            <tr key={provider} class={standing === 'pick' ? 'picked' : undefined}>
              <th scope="row">
                <Provider name={provider} /> {standing && <span class={`tag ${standing}`}>{standing}</span>}
              </th>
              <td class="number lead">
                <Behind trials={link(headline)}>
                  <Figure text={formatMetric(headline, metrics[headline])} />
                </Behind>
              </td>
              <td class="drawn">
                <Interval metric={metrics[headline]} provider={provider} ticks={ticks} />
              </td>
              {weighted && (
                <td class="number minor" data-label="Unweighted">
                  <Behind trials={link(headline)}>{formatValue(headline, metrics[unweighted]?.value)}</Behind>
                </td>
              )}
              {COLUMNS.map(({ metric, label, sort }) => (
                <td key={metric} class="number minor" data-label={label}>
                  <Behind trials={link(metric, sort)}>
                    <Figure text={formatValue(metric, metrics[metric]?.value)} />
                  </Behind>
                </td>
              ))}
              <td class="number minor" data-label="Errors">
                <Behind trials={{ provider, state: 'error', opens: countOf(trials.error) }}>
                  {trials.error.toLocaleString('en-US')}
                </Behind>
              </td>
              <td class="number minor" data-label="Queries">
                <Behind trials={link(headline)}>{(metrics[headline]?.n ?? 0).toLocaleString('en-US')}</Behind>
              </td>
            </tr>
          );
        })}
      </tbody>
    </Table>
  );
}

/** The first screen: for each band its verdict, its table and its intervals. */
export function Standings({ report }: { report: Report }): VNode {
  const { run, method, verdicts } = report;
  const ticks = ticksAround(report.providers.map(({ metrics }) => metrics[run.headline]));
  const bands = [...groupBy(ranked(report), ({ band }) => band)];
  const about = [
    count(method.query_set.asked, 'query', 'queries'),
    `${run.protocol} protocol`,
    run.created_at.slice(0, 10),
    ...(method.region ? [method.region] : []),
  ];
  return (
    <section id="verdict" class="verdict">
      <h1 class="eyebrow">Verdict · {about.join(' · ')}</h1>
      {!run.complete && <p class="notice">Provisional: the run is unfinished, and these figures may change.</p>}
      {bands.map(([band, providers]) => {
        const verdict = verdicts.find((own) => own.band === band);
        const alone = providers.filter(({ baseline }) => !baseline).length === 1;
        return (
          <div key={band} class="band">
            <h2>
              {bands.length > 1 && <span class="quiet">{band}: </span>}
              {verdict ? heading(verdict, alone) : 'For reference'}
            </h2>
            {verdict && <p class="reason">{verdict.reason}</p>}
            {verdict &&
              adviceBlocks(verdict, report).map((block, at) => <BlockView key={at} block={block} label="Verdict" />)}
            <Leaderboard providers={providers} headline={run.headline} verdict={verdict} ticks={ticks} />
          </div>
        );
      })}
      {sampleNote(report).map((block, at) => (
        <BlockView key={at} block={block} label="Queries" />
      ))}
      <p class="note">
        {meaningOf(run.headline)}The mark is the measured score, and the line is where the true score probably lies.
        Lines may overlap though one provider is really ahead: the verdict compares them query by query.
      </p>
    </section>
  );
}
