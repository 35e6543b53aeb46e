import type { VNode } from 'preact';
import { count } from '../../src/core/words.js';
import { formatMoment } from '../../src/render/document.js';
import { Legend } from '../../src/render/html/provider.js';
import type { RunListing } from '../../src/report/listing.js';
import type { RunsReply } from '../../src/server/routes/runs.js';
import { pageUrl } from '../address.js';
import { useLoading } from '../api.js';
import { useTitle } from '../hooks.js';
import { Empty, Loaded } from '../parts/states.js';

const REFRESH_MS = 2000;

function RunRow({ id, created_at, protocol, queries, providers, complete, trials, pending }: RunListing): VNode {
  return (
    <li>
      <div>
        <a class="when" href={pageUrl(encodeURIComponent(id))}>
          {formatMoment(created_at)} UTC
        </a>
        <small>
          {protocol} · {count(queries, 'query', 'queries')} · {id}
        </small>
      </div>
      <Legend names={providers} />
      {complete ? (
        <span class="tag">complete</span>
      ) : (
        <div>
          <progress value={trials - pending} max={trials} aria-label="Trials done" />
          <small>{count(pending, 'trial')} pending</small>
        </div>
      )}
    </li>
  );
}

export function RunsPage(): VNode {
  useTitle('Runs');
  return (
    <Loaded from={useLoading<RunsReply>('/api/runs', () => REFRESH_MS)}>
      {({ runs }) =>
        runs.length === 0 ? (
          <Empty title="No runs yet">
            <p>
              A run sends your queries to each provider and scores what comes back. It shows here as soon as it starts.
            </p>
            <dl class="facts">
              <div>
                <dt>
                  <code>searchproof demo</code>
                </dt>
                <dd>Try it, with no key and no network.</dd>
              </div>
              <div>
                <dt>
                  <code>searchproof init</code>
                </dt>
                <dd>Write starter files for your own test.</dd>
              </div>
              <div>
                <dt>
                  <code>searchproof run</code>
                </dt>
                <dd>Run it, in the folder of this server.</dd>
              </div>
            </dl>
          </Empty>
        ) : (
          <>
            <h1>Runs</h1>
            <ul class="runs">
              {runs.map((run) => (
                <RunRow key={run.id} {...run} />
              ))}
            </ul>
          </>
        )
      }
    </Loaded>
  );
}
