import type { VNode } from 'preact';
import { count, shorten } from '../../src/core/words.js';
import { labelOf } from '../../src/report/catalog.js';
import type { QueryReply } from '../../src/server/routes/queries.js';
import { hereAsBack, pageUrl } from '../address.js';
import { Marks } from '../review/history.js';

function List({ run, items }: { run: string; items: QueryReply['gradable'] }): VNode {
  return (
    <ul class="gradable">
      {items.map(({ kind, subject, about, marks }) => (
        <li key={`${kind} ${subject}`}>
          <a href={pageUrl(run, 'review', { kind, item: subject, ...hereAsBack() })}>
            {labelOf(kind)}: {shorten(about, 140)}
          </a>
          {marks.length > 0 && <Marks marks={marks} />}
        </li>
      ))}
    </ul>
  );
}

/** All that people have graded on a query, and all that they could, each with a way to grade it. */
export function Gradable({ run, items }: { run: string; items: QueryReply['gradable'] }): VNode {
  const marked = items.filter(({ marks }) => marks.length > 0);
  const others = items.filter(({ marks }) => marks.length === 0);
  return (
    <>
      <List run={run} items={marked} />
      {others.length > 0 && (
        <details>
          <summary>{count(others.length, 'item')} that nobody has graded</summary>
          <List run={run} items={others} />
        </details>
      )}
    </>
  );
}
