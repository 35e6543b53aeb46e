import pLimit, { type LimitFunction } from 'p-limit';
import { memo } from '../../core/collections.js';
import { Pending } from '../../core/errors.js';
import type { Failure } from '../../core/exchange.js';
import { keyOf } from '../../core/trial.js';
import { perSession } from '../../engine/session.js';
import type { StageTrial } from '../../engine/trial.js';
import { accountHold } from '../../http/attempts.js';
import { sleep } from '../../http/sleep.js';
import type { Researcher } from '../../providers/research/researcher.js';
import { Job, type JobEnding } from './job.js';

/** The time limit that the run was made with, which a rescore must keep to. */
const limitMsOf = perSession(async ({ store, runId, config }) => {
  const frozen = (await store.runs.get(runId))?.design.stages.research_timeout_minutes;
  return Number(frozen ?? config.settings.research.timeout_minutes) * 60_000;
});

const slotsOf = perSession(() => new Map<string, LimitFunction>());

/** A throttled job may have been billed in part, so it is submitted again only once. */
const THROTTLED_AGAIN = { times: 1, afterMs: 5000 };

/** Waits out a job's throttling. @throws Pending, and submits no other job, if the account needs more than that. */
async function holdBack({ session, key, provider }: StageTrial, failure: Failure, times: number): Promise<void> {
  const gate = session.gateOf(provider);
  if (failure.kind === 'throttled' && times <= THROTTLED_AGAIN.times)
    return sleep(THROTTLED_AGAIN.afterMs, gate.halted);
  await session.store.runs.note(session.runId, 'search_refused', { trial: keyOf(key) });
  gate.halt(accountHold(gate, failure));
  throw gate.halted.reason;
}

/** Has the trial's job done, or attaches to it. One that the vendor failed is bought again only by `--retry-errors`. */
export async function runJob(trial: StageTrial, researcher: Researcher): Promise<JobEnding & { retried: boolean }> {
  const { session, key, provider } = trial;
  const { store, runId, config } = session;
  const concurrency = provider.spec.concurrency ?? config.settings.concurrency;
  return memo(slotsOf(session), provider.name, () => pLimit(concurrency))(async () => {
    const exchanges = await store.exchanges.of(runId, key);
    const stored = new Map(
      exchanges.filter(({ outcome }) => ['ok', 'error'].includes(outcome)).map((it) => [it.step, it]),
    );
    const startedAt = Date.now();
    for (let number = 1, retried = false, throttles = 0; ; number++) {
      const job = new Job(trial, researcher, await limitMsOf(session), stored, number === 1 ? '' : `job ${number} `);
      const ending = { ...(await job.run()), retried };
      if ('draft' in ending) return ending;
      const followed = stored.has(`job ${number + 1} search`);
      if (ending.account && (provider.live || followed)) {
        // One that failed under an earlier command is simply submitted again.
        if (job.lastAt >= startedAt) await holdBack(trial, ending.failure, ++throttles);
        continue;
      }
      if (ending.account)
        throw new Pending('not_collected', `${ending.failure.message} Finish the run with "searchproof run".`);
      const retries = (await store.runs.events(runId)).filter(({ kind }) => kind === 'retry_errors');
      retried = provider.live ? retries.some(({ at }) => at > job.lastAt) : followed;
      if (!retried) return ending;
    }
  });
}
