import { allDone } from '../core/collections.js';
import type { Query } from '../core/query.js';
import { type TrialKey, type TrialSummary, taskUsd } from '../core/trial.js';
import { type Hold, holdOf } from '../engine/controls.js';
import { needsPool, pooled } from '../engine/pool.js';
import type { RunProvider } from '../engine/providers.js';
import type { Session, Setup } from '../engine/session.js';
import { OpenTrial } from '../engine/trial.js';
import type { Protocol } from '../protocols/protocol.js';

/** Does the work that the driver hands out: here, or on other machines. Doing any of it twice is harmless. */
export interface Executor {
  /** How many of a provider's trials, from one region, to have under way. */
  window(provider: RunProvider): number;
  /** What this command has spent so far, as far as prices are known. */
  spentUsd(): number;
  /** Runs what the stages do once, before any trial. */
  prepare(): Promise<Hold | undefined>;
  /** Runs one trial and stores it. */
  trial(key: TrialKey, query: Query): Promise<{ trial?: TrialSummary; hold?: Hold }>;
  /** Runs the steps that need all of a query's trials. */
  pool(query: Query): Promise<Hold | undefined>;
}

/** Twice the concurrency, so that a slot never idles while a trial backs off or is being stored. */
export function searchWindow({ config }: Setup, { spec }: RunProvider): number {
  return 2 * (spec.concurrency ?? config.settings.concurrency);
}

/** How many of a provider's trials keep all stages of one process busy. */
export function windowOf(setup: Setup, protocol: Protocol, provider: RunProvider): number {
  return protocol.stages.reduce(
    (total, stage) => total + (stage.capacity?.(setup) ?? 0),
    searchWindow(setup, provider),
  );
}

/** Runs trials in this process. */
export function localExecutor(session: Session, protocol: Protocol, scoringId: string): Executor {
  const { store } = session;
  const providers = new Map(session.providers.map((provider) => [provider.name, provider]));
  return {
    window: (provider) => windowOf(session, protocol, provider),
    spentUsd: () => session.ledger.spentUsd,

    async prepare() {
      try {
        await allDone(protocol.stages.map(async (stage) => stage.before?.(session)));
      } catch (error) {
        return holdOf(error);
      }
    },

    async trial(key, query) {
      const provider = providers.get(key.provider);
      if (!provider) throw new Error(`The run has no provider "${key.provider}".`);
      const open = new OpenTrial(session, key, query, provider);
      try {
        const trial = open.close(await protocol.trial(open));
        if (needsPool(session, protocol.stages, query)) trial.facts.pooled = false;
        await store.trials.save(scoringId, trial);
        return { trial };
      } catch (error) {
        const hold = holdOf(error);
        const trial = open.close();
        // What a half-done trial has spent still belongs in the report.
        if (taskUsd(trial) !== 0) await store.trials.save(scoringId, trial);
        return { hold };
      }
    },

    async pool(query) {
      const stored = await store.trials.ofQueries(scoringId, [query.id]);
      const done = stored.filter(({ state }) => state !== 'pending');
      try {
        const trials = await pooled(session, protocol.stages, query, done);
        await Promise.all(trials.map((trial) => store.trials.save(scoringId, trial)));
      } catch (error) {
        return holdOf(error);
      }
    },
  };
}
