import type { VNode } from 'preact';
import { count } from '../../src/core/words.js';
import { formatMoment } from '../../src/render/document.js';
import { Legend } from '../../src/render/html/provider.js';
import type { PicksReply } from '../../src/server/explore/picks.js';
import type { RunsReply } from '../../src/server/routes/runs.js';
import { pageUrl } from '../address.js';
import { useLoading } from '../api.js';
import { useTitle } from '../hooks.js';
import { Picks, usePicks } from '../parts/picks.js';
import { Bar, STATUS_WORDS, Troubles } from '../parts/progress.js';
import { Empty, Loaded } from '../parts/states.js';

const REFRESH_MS = 2000;
const MOST_NAMED = 5;
const FIRST_STEPS = [
  ['searchproof demo', 'Try it, with no key and no network.'],
  ['searchproof init', 'Write starter files for your own test.'],
  ['searchproof run', 'Run it, in the folder of this server.'],
];

function RunRow({ run, picks }: { run: RunsReply['runs'][number]; picks: PicksReply | string | undefined }): VNode {
  const { id, created_at, protocol, queries, providers, status, troubles, trials, pending, failed } = run;
  const troubled = status === 'stopped' || troubles.length > 0;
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
      <Picks picks={status === 'running' ? 'No verdict until it ends' : picks} provisional={status !== 'complete'} />
      {providers.length > MOST_NAMED ? (
        <span class="quiet">{count(providers.length, 'provider')}</span>
      ) : (
        <Legend names={providers} />
      )}
      <div class="status">
        <span class={troubled ? 'tag bad' : status === 'running' ? 'tag good' : 'tag'}>
          {status === 'complete' && troubled ? 'many failures' : STATUS_WORDS[status].toLowerCase()}
        </span>
        {status === 'running' && <Bar done={trials - pending} errors={failed} total={trials} of="this run" />}
        {pending > 0 && <small>{count(pending, 'trial')} pending</small>}
      </div>
      <Troubles {...run} />
    </li>
  );
}

export function RunsPage(): VNode {
  useTitle('Runs');
  const loading = useLoading<RunsReply>('/api/runs', REFRESH_MS);
  const picks = usePicks(loading.data?.runs ?? []);
  return (
    <Loaded from={loading}>
      {({ runs }) =>
        runs.length === 0 ? (
          <Empty title="No runs yet">
            <p>
              A run sends your queries to each provider and scores what comes back. It shows here as soon as it starts.
            </p>
            <dl class="facts">
              {FIRST_STEPS.map(([command, does]) => (
                <div key={command}>
                  <dt>
                    <code>{command}</code>
                  </dt>
                  <dd>{does}</dd>
                </div>
              ))}
            </dl>
          </Empty>
        ) : (
          <>
            <h1>Runs</h1>
            <ul class="runs">
              {runs.map((run) => (
                <RunRow key={run.id} run={run} picks={picks[run.id]?.picks} />
              ))}
            </ul>
          </>
        )
      }
    </Loaded>
  );
}
