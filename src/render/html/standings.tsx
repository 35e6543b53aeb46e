import type { VNode } from 'preact';
import { groupBy } from '../../core/collections.js';
import { count } from '../../core/words.js';
import { labelOf, meaningOf } from '../../report/catalog.js';
import type { Verdict } from '../../report/decision/types.js';
import type { TrialFilter } from '../../report/filter.js';
import type { ProviderReport, Report } from '../../report/types.js';
import { formatMetric, formatValue } from '../document.js';
import { countOf, metricLink } from '../links.js';
import { abridger } from '../names.js';
import { sampleNote } from '../sections/sample.js';
import { adviceBlocks, changeWords } from '../sections/verdict.js';
import { ranked, reasonOf, standingOf } from '../standing.js';
import { BlockView, Figure } from './blocks.js';
import { Interval, IntervalAxis, type Ticks, ticksAround } from './interval.js';
import { Provider } from './provider.js';
import { Behind } from './surroundings.js';
import { Table } from './table.js';

/** In characters. */
const [LONG_NAME, LONG_REASON] = [40, 700];

const COLUMNS: { metric: string; label: string; sort?: TrialFilter['sort'] }[] = [
  { metric: 'wait_p50_ms', label: 'Median wait', sort: 'slowest' },
  { metric: 'wait_p95_ms', label: 'p95 wait', sort: 'slowest' },
  { metric: 'cost_per_task_usd', label: 'Cost a task' },
];

/** `providers` are those of the band, best first. */
function heading({ pick, status }: Verdict, providers: ProviderReport[]): string {
  const rivals = providers.filter(({ baseline }) => !baseline);
  if (pick === null) return 'No winner can be named';
  if (rivals.length === 1) return `Only ${pick} was tested`;
  if (status === 'open') return `${pick} is the pick so far`;
  return rivals[0]?.name === pick ? `${pick} comes out ahead` : `${pick} is the pick`;
}

/** Among many setups a reason runs long. Then its gist is shown, and the whole is a click away. */
function Reason({ verdict, report }: { verdict: Verdict; report: Report }): VNode {
  const { reason, change, pick } = verdict;
  const advice = adviceBlocks(verdict, report).map((block, at) => <BlockView key={at} block={block} label="Verdict" />);
  if (reason.length <= LONG_REASON) {
    return (
      <>
        <p class="reason">{reason}</p>
        {advice}
      </>
    );
  }
  const [brief, { why, sure }] = [abridger(report.providers.map(({ name }) => name)), reasonOf(verdict)];
  return (
    <>
      <p class="reason">{brief(`${why} ${sure}`)}</p>
      {change && pick && <p>{brief(changeWords(change, pick, report.run.headline, 0))}</p>}
      <details class="whole">
        <summary>The whole verdict{verdict.next && ', and the command to run next'}</summary>
        <p>{reason}</p>
        {advice}
      </details>
    </>
  );
}

interface BandProps {
  providers: ProviderReport[];
  report: Report;
  ticks: Ticks;
}

function Leaderboard({ providers, report: { run, verdicts, decision }, ticks }: BandProps): VNode {
  const { headline } = run;
  const columns = COLUMNS.filter(({ metric }) => providers.some(({ metrics }) => metrics[metric]?.value));
  const erred = providers.some(({ trials }) => trials.error > 0);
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
          {[
            ...(weighted ? ['Unweighted'] : []),
            ...columns.map(({ label }) => label),
            ...(erred ? ['Errors'] : []),
            'Queries',
          ].map((label) => (
            <th key={label} scope="col" class="number minor">
              {label}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {providers.map((row) => {
          const { name: provider, metrics, trials } = row;
          const link = (metric: string, sort?: TrialFilter['sort']) =>
            metrics[metric] && metricLink(metric, metrics[metric], { provider, sort });
          const standing = standingOf(row, verdicts);
          return (
            <tr key={provider} class={standing === 'pick' ? 'picked' : undefined}>
              <th scope="row">
                <Provider name={provider} whole /> {standing && <span class={`tag ${standing}`}>{standing}</span>}
                {provider === decision.current && <span class="tag">today</span>}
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
              {columns.map(({ metric, label, sort }) => (
                <td key={metric} class="number minor" data-label={label}>
                  <Behind trials={link(metric, sort)}>
                    <Figure text={formatValue(metric, metrics[metric]?.value)} />
                  </Behind>
                </td>
              ))}
              {erred && (
                <td class="number minor" data-label="Errors">
                  <Behind trials={{ provider, state: 'error', opens: countOf(trials.error) }}>
                    {trials.error.toLocaleString('en-US')}
                  </Behind>
                </td>
              )}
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
        return (
          <div key={band} class="band">
            <h2 class={(verdict?.pick?.length ?? 0) > LONG_NAME ? 'long' : undefined}>
              {bands.length > 1 && <span class="quiet">{band}: </span>}
              {verdict ? heading(verdict, providers) : 'For reference'}
            </h2>
            {verdict && <Reason verdict={verdict} report={report} />}
            <Leaderboard providers={providers} report={report} ticks={ticks} />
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
