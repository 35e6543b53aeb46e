import type { VNode } from 'preact';
import { dollars, grouped } from '../../src/core/words.js';
import { Provider } from '../../src/render/html/provider.js';
import { Behind } from '../../src/render/html/surroundings.js';
import { tallyLink } from '../../src/render/links.js';
import type { RunProgress } from '../../src/server/explore/progress.js';
import { apiUrl } from '../address.js';
import { useLoading } from '../api.js';
import { Loaded } from './states.js';

const QUIET_MS = 60_000;
const MOST_TROUBLES = 4;

const SPANS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

export const STATUS_WORDS: Record<RunProgress['status'], string> = {
  complete: 'Complete',
  running: 'Under way',
  stopped: 'Stopped',
};

function ago(ms: number): string {
  const [unit, length] = SPANS.find(([, span]) => ms >= span) ?? SPANS[2];
  return new Intl.RelativeTimeFormat('en').format(-Math.floor(ms / length), unit);
}

interface BarProps {
  done: number;
  errors: number;
  total: number;
  of: string;
}

/** The trials that went well, and after them in red those that failed. */
export function Bar({ done, errors, total, of }: BarProps): VNode {
  return (
    <span class="bar">
      <progress class="failed" value={done} max={total} aria-hidden="true" />
      <progress value={done - errors} max={total} aria-label={`Trials of ${of} that did not fail`} />
    </span>
  );
}

/** What has stopped or keeps failing, why, and what to do. */
export function Troubles({ status, troubles }: Pick<RunProgress, 'status' | 'troubles'>): VNode | null {
  const lines = troubles.slice(0, MOST_TROUBLES);
  if (troubles.length > lines.length) lines.push(`The report's warnings have ${troubles.length - lines.length} more.`);
  if (status === 'stopped' && !troubles.some((line) => line.includes('same command')))
    lines.push(
      `${troubles.length > 0 ? '' : 'Its process ended before the run did. '}What is done is stored. Run the same command to go on.`,
    );
  if (lines.length === 0) return null;
  return (
    <ul class="notice troubles">
      {lines.map((line) => (
        <li key={line}>{line}</li>
      ))}
    </ul>
  );
}

function Standing(progress: RunProgress): VNode | null {
  const { status, troubles, providers, spentUsd, idleMs } = progress;
  if (status === 'complete' && troubles.length === 0) return null;
  return (
    <section class="progress" aria-label="Progress">
      <p>
        <strong>{STATUS_WORDS[status]}</strong> · {dollars(spentUsd)} spent at known prices
        {status !== 'complete' && idleMs !== null && idleMs >= QUIET_MS && ` · The last call began ${ago(idleMs)}.`}
      </p>
      <Troubles {...progress} />
      {providers.map(({ name, ...counts }) => (
        <div key={name}>
          <Provider name={name} />
          <Bar {...counts} of={name} />
          <span class="number">
            {grouped(counts.done)} / {grouped(counts.total)}
            {counts.errors > 0 && (
              <Behind trials={tallyLink({ name: 'failed' }, '', counts.errors, { provider: name })}>
                , {grouped(counts.errors)} failed
              </Behind>
            )}
          </span>
        </div>
      ))}
    </section>
  );
}

/** How far a run has come. One that finished with no trouble needs no word. */
export function Progress({ run }: { run: string }): VNode {
  const loading = useLoading<RunProgress>(apiUrl(run, 'progress'));
  return (
    <Loaded from={loading} run={run} quietly>
      {(progress) => <Standing {...progress} />}
    </Loaded>
  );
}
