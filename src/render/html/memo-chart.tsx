import type { VNode } from 'preact';
import { groupBy } from '../../core/collections.js';
import { dollars, duration, shorten } from '../../core/words.js';
import type { ProviderReport, Report } from '../../report/types.js';
import { formatMetric } from '../document.js';
import { billOf } from '../memo/decision.js';
import type { Memo } from '../memo/memo.js';
import { standingOf } from '../standing.js';
import { Figure } from './blocks.js';
import { Interval, IntervalAxis, ticksAround } from './interval.js';
import { Provider } from './provider.js';

/** Each provider's score with its interval, beside what it costs and how long it takes. */
export function MemoChart({ memo: { rows, caption }, report }: { memo: Memo; report: Report }): VNode | null {
  const { run, decision, verdicts } = report;
  if (!rows.some(({ metrics }) => metrics[run.headline]?.n)) return null;
  const ticks = ticksAround(rows.map(({ metrics }) => metrics[run.headline]));
  const columns = [
    {
      label: decision.tasks_per_month ? 'A month' : '1,000 tasks',
      of: (row: ProviderReport) => billOf(row, report),
      format: dollars,
    },
    { label: 'Median wait', of: (row: ProviderReport) => row.metrics.wait_p50_ms?.value ?? null, format: duration },
  ].filter(({ of }) => rows.some(of));
  const bands = [...groupBy(rows, ({ band }) => band)];
  return (
    <figure id="chart">
      <table class="leaderboard">
        <thead>
          <tr>
            <th scope="col">Provider</th>
            <th scope="col" class="number">
              Score
            </th>
            <td class="drawn">
              <IntervalAxis ticks={ticks} />
            </td>
            {columns.map(({ label }) => (
              <th key={label} scope="col" class="number minor">
                {label}
              </th>
            ))}
          </tr>
        </thead>
        {bands.map(([band, own]) => (
          <tbody key={band}>
            {bands.length > 1 && (
              <tr>
                <th scope="rowgroup" colSpan={3 + columns.length} class="quiet">
                  {shorten(band, 40)}
                </th>
              </tr>
            )}
            {own.map((row) => {
              const standing = standingOf(row, verdicts);
              return (
                <tr key={row.name}>
                  <th scope="row">
                    <Provider name={row.name} label={row.label} />{' '}
                    {standing && standing !== 'tied' && <span class={`tag ${standing}`}>{standing}</span>}
                    {row.name === decision.current && <span class="tag">today</span>}
                  </th>
                  <td class="number lead">
                    <Figure text={formatMetric(run.headline, row.metrics[run.headline])} />
                  </td>
                  <td class="drawn">
                    <Interval metric={row.metrics[run.headline]} provider={row.name} ticks={ticks} />
                  </td>
                  {columns.map(({ label, of, format }) => (
                    <td key={label} class="number minor" data-label={label}>
                      {format(of(row))}
                    </td>
                  ))}
                </tr>
              );
            })}
          </tbody>
        ))}
      </table>
      <figcaption>{caption}</figcaption>
    </figure>
  );
}
