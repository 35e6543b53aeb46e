import type { Config } from '../config/config.js';
import { designOf } from '../config/design.js';
import { newRunId } from '../core/ids.js';
import type { Run, RunDesign } from '../core/run.js';
import type { Store } from '../store/store.js';
import type { Controls } from './controls.js';
import { Session, type Setup } from './session.js';

/** A run that only holds a command's calls. Nothing is scored under its protocol, which a stored design must name. */
export function toolRun(config: Config, identity?: string, own: Partial<RunDesign> = {}): Run {
  const now = new Date();
  const id = newRunId(now);
  const leftOut = { tuning: 0, expired: 0, filtered: 0, sampled: 0 };
  const design = { ...designOf(config, { protocol: 'retrieval', queryIds: [], leftOut, stages: {} }), ...own };
  return { id, kind: 'tool', identity: identity ?? id, createdAt: now.toISOString(), design };
}

/**
 * Gives a command that compares nothing the same ledger, limits, budget and redaction as a run.
 * Work with the same `identity` goes on from what the store holds; with none, it starts afresh.
 */
export async function withToolSession<T>(
  store: Store,
  setup: Setup,
  { identity, signal, onWarning }: { identity?: string } & Pick<Controls, 'signal' | 'onWarning'>,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  const fresh = toolRun(setup.config, identity);
  return store.exclusively(fresh.identity, async () => {
    const [run = fresh] = identity === undefined ? [] : await store.runs.list({ kind: 'tool', identity });
    await store.runs.save(run);
    const session = await Session.open(setup, { store, runId: run.id, scoringId: null, signal, onWarning });
    try {
      return await work(session);
    } finally {
      await session.close();
    }
  });
}
