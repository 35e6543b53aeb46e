import type { VNode } from 'preact';
import { chunks, pairOf } from '../../core/collections.js';
import { points } from '../../core/words.js';
import type { Pair, Report } from '../../report/types.js';
import { pairLink } from '../links.js';
import { ranked } from '../standing.js';
import { Provider, ProviderColumns, SIDE_BY_SIDE } from './provider.js';
import { Behind } from './surroundings.js';
import { Table } from './table.js';

function Duel({ row, column, pairs }: { row: string; column: string; pairs: Pair[] }): VNode {
  const pair = pairOf(pairs, row, column);
  if (!pair) return <td class="void">{row === column ? '' : 'no shared query'}</td>;
  const result = pair.winner === null ? 'tied' : pair.winner === row ? 'wins' : 'loses';
  const gap = points(pair.a === row ? pair.difference.value : -pair.difference.value);
  return (
    <td class={result}>
      <Behind trials={pairLink(pair, pair.winner ?? undefined)}>
        {result} <small>{Number(gap) > 0 ? `+${gap}` : gap.replace('-', '−')}</small>
      </Behind>
    </td>
  );
}

/** Who beats whom, read along a row. */
export function Duels({ report }: { report: Report }): VNode {
  const names = ranked(report).map(({ name }) => name);
  return (
    <>
      {[...chunks(names, SIDE_BY_SIDE)].map((columns) => (
        <Table key={columns[0]} label="Who beats whom" class="tiles">
          <thead>
            <tr>
              <td class="quiet">against</td>
              <ProviderColumns names={columns} />
            </tr>
          </thead>
          <tbody>
            {names.map((row) => (
              <tr key={row}>
                <th scope="row">
                  <Provider name={row} />
                </th>
                {columns.map((column) => (
                  <Duel key={column} row={row} column={column} pairs={report.pairs} />
                ))}
              </tr>
            ))}
          </tbody>
        </Table>
      ))}
      <p class="note">
        Read along a row: how that provider did against each other one, with the gap in points. “Tied” means that these
        queries cannot tell the two apart, not that they are equal.
      </p>
    </>
  );
}
