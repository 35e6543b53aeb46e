import type { VNode } from 'preact';
import { chunks, groupBy } from '../../core/collections.js';
import { labelOf } from '../../report/catalog.js';
import type { Report, Slice } from '../../report/types.js';
import { formatMetric } from '../document.js';
import { metricLink, sliceLink } from '../links.js';
import { ranked } from '../standing.js';
import { Figure } from './blocks.js';
import { ProviderColumns, SIDE_BY_SIDE } from './provider.js';
import { Behind } from './surroundings.js';
import { Table } from './table.js';

const SHADES = 8;
const FLAGS = new Map([
  ['true', 'yes'],
  ['false', 'no'],
]);

function HeatTable({
  slices,
  names,
  headline,
}: {
  slices: Slice[];
  names: readonly string[];
  headline: string;
}): VNode {
  const field = slices[0]?.field ?? '';
  return (
    <Table label={`${labelOf(headline)} by ${field}`} class="tiles">
      <thead>
        <tr>
          <th scope="col">{labelOf(field)}</th>
          <ProviderColumns names={names} />
        </tr>
      </thead>
      <tbody>
        {slices.map(({ value, queries, providers }) => (
          <tr key={value}>
            <th scope="row">
              <Behind trials={sliceLink(field, value, queries)}>
                {FLAGS.get(value) ?? value} <small>n = {queries.toLocaleString('en-US')}</small>
              </Behind>
            </th>
            {names.map((provider) => {
              const metric = providers.find(({ name }) => name === provider)?.metrics[headline];
              const share = metric?.value ?? null;
              return (
                <td key={provider} class={share === null ? 'void' : `heat-${Math.round(share ** 2 * SHADES)}`}>
                  <Behind trials={metric && metricLink(headline, metric, { provider, field, value })}>
                    <Figure text={formatMetric(headline, metric)} />
                  </Behind>
                </td>
              );
            })}
          </tr>
        ))}
      </tbody>
    </Table>
  );
}

/** The headline on each slice of the queries. */
export function Heat({ report }: { report: Report }): VNode {
  const names = ranked(report).map(({ name }) => name);
  return (
    <>
      {[...groupBy(report.slices, ({ field }) => field)].map(([field, slices]) =>
        [...chunks(names, SIDE_BY_SIDE)].map((columns) => (
          <HeatTable key={`${field} ${columns[0]}`} slices={slices} names={columns} headline={report.run.headline} />
        )),
      )}
      <p class="note">
        A stronger shade is a higher score. Mind the 95% intervals in brackets: a small slice says little.
      </p>
    </>
  );
}
