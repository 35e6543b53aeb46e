import type { VNode } from 'preact';
import { count, duration, shorten } from '../../src/core/words.js';
import { Provider, ProviderColumns } from '../../src/render/html/provider.js';
import { Table } from '../../src/render/html/table.js';
import type { QueryList, QueryRow } from '../../src/server/explore/query-index.js';

import { apiUrl, type Place, pageUrl } from '../address.js';
import { useLoading } from '../api.js';
import { useTitle } from '../hooks.js';
import { Step } from '../parts/controls.js';
import { causeLabel, Result } from '../parts/result.js';
import { Loaded } from '../parts/states.js';
import { Filters } from '../query/filters.js';

function Row({ row, href, timed }: { row: QueryRow; href: string; timed: boolean }): VNode {
  const labels = [row.id, row.type, row.hard && 'hard', row.unanswerable && 'unanswerable'].filter(Boolean);
  return (
    <tr>
      <th scope="row">
        <a href={href} dir="auto">
          {shorten(row.query, 200)}
        </a>
        <small>{labels.join(' · ')}</small>
      </th>
      {row.standings.map(({ provider, score, states, level, compared, causes, latencyMs }) => (
        <td key={provider}>
          <Provider name={provider} />
          <Result score={score} states={states} level={level} compared={compared} />
          <small>
            {timed && latencyMs !== null
              ? duration(latencyMs)
              : causes
                  .filter((cause) => cause !== 'call_failed')
                  .map(causeLabel)
                  .join(', ')}
          </small>
        </td>
      ))}
    </tr>
  );
}

export function QueriesPage(place: Place): VNode {
  const { run, parameters } = place;
  const filtered = Object.keys(parameters).some((name) => name !== 'page' && name !== 'sort');
  useTitle('Queries');
  return (
    <Loaded from={useLoading<QueryList>(apiUrl(run, 'queries', parameters))}>
      {(list) => {
        const { page, pages, rows, counted } = list;
        const turnTo = (to: number): string | undefined =>
          to < 1 || to > pages ? undefined : pageUrl(run, 'queries', { ...parameters, page: to });
        return (
          <>
            <div class="row title">
              <h1>Queries</h1>
              <span class="quiet" role="status">
                {count(list.queries, 'query', 'queries')}, {count(list.trials, 'trial')}
                {counted?.unit && counted.unit !== 'query' && `, ${count(counted.n, counted.unit)}`}
              </span>
              {counted && <span class="tag">{counted.label}</span>}
              {filtered && <a href={pageUrl(run, 'queries')}>Clear filters</a>}
            </div>
            <Filters {...place} list={list} />
            {rows.length === 0 ? (
              <p class="blank">No query passes all of these filters. Loosen one, or clear them.</p>
            ) : (
              <Table label="Queries" class="queries">
                <thead>
                  <tr>
                    <th scope="col">Query</th>
                    <ProviderColumns names={list.providers} />
                  </tr>
                </thead>
                <tbody>
                  {rows.map((row) => (
                    <Row
                      key={row.id}
                      row={row}
                      href={pageUrl(run, 'query', { ...parameters, id: row.id })}
                      timed={parameters.sort === 'slowest'}
                    />
                  ))}
                </tbody>
              </Table>
            )}
            {pages > 1 && (
              <nav class="row pager" aria-label="Pages">
                <Step href={turnTo(page - 1)}>Previous</Step>
                <span class="quiet">
                  Page {page.toLocaleString('en-US')} of {pages.toLocaleString('en-US')}
                </span>
                <Step href={turnTo(page + 1)}>Next</Step>
              </nav>
            )}
          </>
        );
      }}
    </Loaded>
  );
}
