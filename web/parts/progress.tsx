import type { VNode } from 'preact';
import { dollars } from '../../src/core/words.js';
import { Provider } from '../../src/render/html/provider.js';
import { Behind } from '../../src/render/html/surroundings.js';
import type { ProgressReply } from '../../src/server/routes/runs.js';
import { apiUrl } from '../address.js';
import { useLoading } from '../api.js';

const REFRESH_MS = 1500;
const QUIET_MS = 60_000;

const SPANS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

function ago(ms: number): string {
  const [unit, length] = SPANS.find(([, span]) => ms >= span) ?? SPANS[2];
  return new Intl.RelativeTimeFormat('en').format(-Math.floor(ms / length), unit);
}

/** An unfinished run's progress, kept up to date. */
export function LiveProgress({ run }: { run: string }): VNode | null {
  const { data } = useLoading<ProgressReply>(apiUrl(run, 'progress'), ({ complete }) =>
    complete ? undefined : REFRESH_MS,
  );
  if (!data) return null;
  const { providers, spentUsd, idleMs } = data;
  const quiet = idleMs !== null && idleMs >= QUIET_MS;
  return (
    <section class="progress" aria-label="Progress">
      <p>
        <strong>{quiet ? 'Unfinished' : 'Under way'}</strong> · {dollars(spentUsd)} spent at known prices
        {quiet && ` · The last call began ${ago(idleMs)}. If the run has stopped, the same command continues it.`}
      </p>
      {providers.map(({ name, done, errors, total }) => (
        <div key={name}>
          <Provider name={name} />
          <progress value={done} max={total} aria-label={`Trials done by ${name}`} />
          <span class="number">
            {done.toLocaleString('en-US')} / {total.toLocaleString('en-US')}
            {errors > 0 && <Behind trials={{ provider: name, state: 'error' }}>, {errors} failed</Behind>}
          </span>
        </div>
      ))}
    </section>
  );
}
