import { Pending, type PendingCause } from '../core/errors.js';
import type { Query } from '../core/query.js';
import type { TrialKey, TrialSummary } from '../core/trial.js';
import type { Protocol } from '../protocols/protocol.js';
import type { Contender } from '../stages/contenders.js';
import type { Session } from '../stages/session.js';
import { OpenTrial } from '../stages/trial.js';

/** Why work was left for later. */
export interface Hold {
  reason: PendingCause;
  message: string;
}

/** Does the work that the driver hands out: here, or on other machines. Doing any of it twice is harmless. */
export interface Executor {
  /** How many of a provider's trials, from one region, to have under way. */
  window(contender: Contender): number;
  /** Runs one trial and stores it. */
  trial(key: TrialKey, query: Query): Promise<{ trial: TrialSummary; hold?: Hold }>;
  /** Runs the steps that need all of a query's trials, and gives the trials as they then stand. */
  pool(query: Query): Promise<{ trials: TrialSummary[]; hold?: Hold }>;
}

export function holdOf(error: unknown): Hold {
  if (error instanceof Pending) return { reason: error.reason, message: error.message };
  throw error;
}

export function needsPool(session: Session, protocol: Protocol, query: Query): boolean {
  return protocol.stages.some((stage) => stage.pool?.wanted(session, query));
}

/** Runs trials in this process. */
export function localExecutor(session: Session, protocol: Protocol, scoringId: string): Executor {
  const { store, config } = session;
  const contenders = new Map(session.contenders.map((contender) => [contender.name, contender]));
  const laterStages = protocol.stages.reduce((total, stage) => total + (stage.capacity?.(session) ?? 0), 0);
  return {
    // Twice the concurrency, so that a slot never idles while a trial backs off or is being stored.
    window: ({ spec }) => 2 * (spec.concurrency ?? config.settings.concurrency) + laterStages,

    async trial(key, query) {
      const contender = contenders.get(key.provider);
      if (!contender) throw new Error(`The run has no provider "${key.provider}".`);
      const open = new OpenTrial(session, key, query, contender);
      try {
        const trial = open.close(await protocol.trial(open));
        if (needsPool(session, protocol, query)) trial.facts.pooled = false;
        await store.trials.save(scoringId, trial);
        return { trial };
      } catch (error) {
        const hold = holdOf(error);
        const trial = open.close();
        // What a half-done trial has spent still belongs in the report.
        if (trial.facts.spend.searchUsd !== 0 || trial.facts.spend.answerUsd !== 0)
          await store.trials.save(scoringId, trial);
        return { trial, hold };
      }
    },

    async pool(query) {
      const stored = await store.trials.ofQueries(scoringId, [query.id]);
      let trials = stored.filter(({ state }) => state !== 'pending' && state !== 'skipped');
      try {
        for (const { pool } of protocol.stages) {
          if (pool?.wanted(session, query)) trials = await pool.run(session, query, trials);
        }
      } catch (error) {
        return { trials: stored, hold: holdOf(error) };
      }
      trials = trials.map((trial) => ({ ...trial, facts: { ...trial.facts, pooled: true } }));
      await Promise.all(trials.map((trial) => store.trials.save(scoringId, trial)));
      return { trials: [...trials, ...stored.filter(({ state }) => state === 'pending' || state === 'skipped')] };
    },
  };
}
