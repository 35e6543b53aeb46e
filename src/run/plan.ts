import type { Query, QuerySet } from '../core/query.js';
import { isSkipped, type Run, type Scoring, sourceOf, trialKeys, type Warning } from '../core/run.js';
import { keyOf, type TrialKey, type TrialSummary } from '../core/trial.js';
import { costsMoney, type Plan, totalCalls } from '../engine/plan.js';
import { needsPool } from '../engine/pool.js';
import { estimatesFor } from '../engine/rows.js';
import type { Setup } from '../engine/session.js';
import type { Estimate, Stage } from '../engine/stage.js';
import { likelyFinalists } from '../features/tuning/race/costs.js';
import type { Protocol } from '../protocols/protocol.js';
import type { Store } from '../store/store.js';
import { alreadyBought } from './bought.js';

export interface Job {
  setup: Setup;
  protocol: Protocol;
  run: Run;
  scoring: Scoring;
  set: QuerySet;
  /** The run is not in the store yet. */
  isNew: boolean;
  /** Searches that ended in an error are made again. */
  retriesErrors: boolean;
  /** Submits whose outcome is unknown are sent again. */
  resubmits?: boolean;
  warnings: Warning[];
}

/** What is left to do for one query. */
export interface QueryWork {
  query: Query;
  /** Its place in the shuffled order. */
  position: number;
  keys: TrialKey[];
  /** Those of them that the plan counts. Of a race's setups, only a few will be confirmed. */
  planned: TrialKey[];
  /** Its trials are pooled once they are all done. */
  pooled: boolean;
  /** What the budget sets aside for those of its trials that are still wanted. */
  worstUsd(wanted: (key: TrialKey) => boolean): number;
}

/** Whether the job decides when to stop. A rescore keeps the stops that were made. */
export function isRacing({ run: { design }, setup, scoring }: Job): boolean {
  return (design.tuning ? !scoring.race : design.stopWhenDecided) && setup.live;
}

/** What the scoring still lacks, and what that will cost. */
export async function planWork(store: Store, job: Job): Promise<{ work: QueryWork[]; plan: Plan }> {
  const { setup, protocol, run, scoring, isNew, warnings } = job;
  const stored = new Map((await store.trials.summaries(scoring.id)).map((trial) => [keyOf(trial), trial]));
  const collected = new Set((await store.exchanges.collected(run.id, !job.retriesErrors)).map(keyOf));
  // A job that the account could not pay for was submitted, and must be again.
  for (const { kind, data } of await store.runs.events(run.id))
    if (kind === 'search_refused') collected.delete(String(data.trial));
  if (job.retriesErrors) {
    // A research job can fail after a good submit, and is then bought again.
    const before = await store.trials.summaries((await store.runs.latestScoring(run.id)).id);
    for (const trial of before) if (trial.facts.failure) collected.delete(keyOf(trial));
  }
  const providers = new Map(setup.providers.map((provider) => [provider.name, provider]));

  const bought = isNew ? undefined : await alreadyBought(store, job);
  // What seems to be stored may not be, as after a person has corrected a card. So paying for it still needs approval.
  let mayPay = false;

  const { tuning } = run.design;
  const finalists = tuning && isRacing(job) ? likelyFinalists(setup, protocol.stages, tuning) : undefined;
  const replyOf = (key: TrialKey): string => keyOf({ ...key, provider: sourceOf(tuning, key.provider) });

  const storedAs = (key: TrialKey): TrialSummary | undefined => (stored.size > 0 ? stored.get(keyOf(key)) : undefined);
  const isDone = (key: TrialKey): boolean => (storedAs(key)?.state ?? 'pending') !== 'pending';

  const callsOf = (stage: Stage, key: TrialKey, query: Query): Estimate[] => {
    const provider = providers.get(key.provider);
    return provider ? estimatesFor([stage], setup, provider, query) : [];
  };

  /** Those of a stage's calls for a trial that are not stored. `shared`: another trial pays for its search. */
  const dueOf = (stage: Stage, key: TrialKey, query: Query, shared: boolean): Estimate[] => {
    if (isDone(key) && !(storedAs(key)?.facts.pooled === false && stage.pool?.wanted(setup, query))) return [];
    const searched = !providers.get(key.provider)?.live || (collected.size > 0 && collected.has(replyOf(key)));
    return callsOf(stage, key, query).filter((estimate) => {
      if ((searched || shared) && estimate.purpose === 'search') return false;
      if (!bought?.(stage, estimate, key, query)) return true;
      mayPay ||= costsMoney(estimate);
      return false;
    });
  };

  const calling = protocol.stages.filter(({ estimate }) => estimate);
  const estimatesOfAll = (keys: TrialKey[], query: Query): Estimate[] => {
    const buyers = tuning && new Map(keys.toReversed().map((key) => [replyOf(key), key]));
    const byStage = calling.map((stage) => {
      const due = keys.map((key) => dueOf(stage, key, query, !!buyers && buyers.get(replyOf(key)) !== key));
      const fresh = due.filter(({ length }) => length > 0).length;
      // A new trial changes what a judge of the whole query sees, so some of the others are paid for again.
      let reopened = fresh > 0 && stage.pool?.wanted(setup, query) ? fresh * (stage.pool.reopens ?? 0) : 0;
      return keys.map((key, at) => (due[at]?.length === 0 && reopened-- > 0 ? callsOf(stage, key, query) : due[at]));
    });
    return keys.flatMap((_, at) => byStage.flatMap((own) => own[at] ?? []));
  };

  const work: QueryWork[] = [];
  function* estimateAll(): Generator<Estimate> {
    const positions = new Map(run.design.queryIds.map((id, position) => [id, position]));
    for (const query of setup.queries) {
      const position = positions.get(query.id) ?? 0;
      // Until a race has ended, any setup may yet be confirmed.
      const undecided = finalists && position >= (tuning?.raced ?? 0);
      const isPlanned = ({ provider }: TrialKey): boolean => !undecided || finalists.includes(provider);
      const all = trialKeys(run.design, setup.providers, query).filter(
        ({ provider }) => undecided || !isSkipped(scoring, provider, position),
      );
      const keys = all.filter((key) => !isDone(key));
      const open = [...keys, ...all.filter((key) => storedAs(key)?.facts.pooled === false)];
      // A race is run again from its first query, so it also walks those that are done.
      if (open.length === 0 && !isRacing(job)) continue;
      const pooled = open.length > 0 && needsPool(setup, protocol.stages, query);
      const worstUsd: QueryWork['worstUsd'] = (wanted) =>
        estimatesOfAll(all.filter(wanted), query).reduce((total, estimate) => total + (estimate.worstUsd ?? 0), 0);
      work.push({ query, position, keys, planned: undecided ? keys.filter(isPlanned) : keys, pooled, worstUsd });
      yield* estimatesOfAll(all.filter(isPlanned), query);
    }
  }
  const totals = totalCalls(estimateAll(), setup.config.settings.budget_usd);
  const trials = work.reduce((total, { planned }) => total + planned.length, 0);
  const spentUsd = isNew ? 0 : await store.exchanges.chargedUsd(run.id);
  const continues = isNew ? null : run.id;
  return {
    work,
    plan: {
      continues,
      protocol: protocol.name,
      queries: setup.queries.length,
      trials,
      ...totals,
      paid: totals.paid || mayPay,
      spentUsd,
      warnings,
    },
  };
}
