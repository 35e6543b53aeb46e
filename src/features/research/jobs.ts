import { memo } from '../../core/collections.js';
import { perSession } from '../../engine/session.js';
import type { StageTrial } from '../../engine/trial.js';
import { Semaphore } from '../../http/semaphore.js';
import type { Researcher } from '../../providers/research/researcher.js';
import { Job, type JobEnding } from './job.js';

/** The time limit that the run was made with, which a rescore must keep to. */
const limitMsOf = perSession(async ({ store, runId, config }) => {
  const frozen = (await store.runs.get(runId))?.design.stages.research_timeout_minutes;
  return Number(frozen ?? config.settings.research.timeout_minutes) * 60_000;
});

const slotsOf = perSession(() => new Map<string, Semaphore>());

/** Has the trial's job done, or attaches to it. One that failed is bought again only by `--retry-errors`. */
export async function runJob(trial: StageTrial, researcher: Researcher): Promise<JobEnding & { retried: boolean }> {
  const { session, key, provider } = trial;
  const { store, runId, config } = session;
  const concurrency = provider.spec.concurrency ?? config.settings.concurrency;
  return memo(slotsOf(session), provider.name, () => new Semaphore(concurrency)).use(async () => {
    const exchanges = await store.exchanges.of(runId, key);
    const stored = new Map(
      exchanges.filter(({ outcome }) => ['ok', 'error'].includes(outcome)).map((it) => [it.step, it]),
    );
    for (let number = 1; ; number++) {
      const job = new Job(trial, researcher, await limitMsOf(session), stored, number === 1 ? '' : `job ${number} `);
      const ending = { ...(await job.run()), retried: number > 1 };
      if ('draft' in ending) return ending;
      const retries = (await store.runs.events(runId)).filter(({ kind }) => kind === 'retry_errors');
      const again = provider.live ? retries.some(({ at }) => at > job.lastAt) : stored.has(`job ${number + 1} search`);
      if (!again) return ending;
    }
  });
}
