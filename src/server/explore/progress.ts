import { LRUCache } from 'lru-cache';
import { isSkipped, type Run, type Scoring } from '../../core/run.js';
import { holdsIn, mostlyFailed } from '../../report/warnings.js';
import type { Store } from '../../store/store.js';

/** What the store's rows say of a run. */
interface Work {
  providers: { name: string; done: number; errors: number; total: number }[];
  spentUsd: number;
  lastCallAt: number | null;
  /** What has stopped or keeps failing, why, and what to do. */
  troubles: string[];
}

export interface RunProgress extends Omit<Work, 'lastCallAt'> {
  complete: boolean;
  /** A run has stopped if it is unfinished and no process works on it. */
  status: 'complete' | 'running' | 'stopped';
  /** How long ago the latest call began. */
  idleMs: number | null;
  /** Differs once the run has changed. */
  revision: string;
}

async function workOf(store: Store, { id, design }: Run, scoring: Scoring): Promise<Work> {
  const finished = await store.trials.finished(scoring.id);
  const providers = scoring.providers.map(({ name }) => {
    const { done = 0, errors = 0 } = finished.find(({ provider }) => provider === name) ?? {};
    const asked = design.queryIds.filter(
      (id, position) => !scoring.retired?.[id] && !isSkipped(scoring, name, position),
    ).length;
    return { name, done, errors, total: asked * design.repeats * design.regions.length };
  });
  const calls = await store.explore.lastCalls(id);
  const lastCallAt = calls.length > 0 ? Math.max(...calls.map(({ any }) => any)) : null;
  // Why a process stopped says nothing of one that has made calls since. That one notes its reasons only as it ends.
  const holds = holdsIn(
    (await store.runs.events(id)).filter(({ scoringId, at }) => scoringId === scoring.id && at >= (lastCallAt ?? 0)),
  );
  const refusals = calls
    .filter(({ ok, held }) => held !== null && held >= (ok ?? 0))
    .map(({ provider }) => ({
      message: `${provider} refused the key, or has no credit left, so its trials wait. Mend that, then run the same command to go on.`,
    }));
  const troubles = [
    ...(scoring.complete ? [] : holds.length > 0 ? holds : refusals),
    ...finished.flatMap(({ provider, done, errors, example }) => mostlyFailed(provider, errors, done, example)),
  ];
  return {
    providers,
    spentUsd: await store.exchanges.chargedUsd(id),
    lastCallAt,
    troubles: troubles.map(({ message }) => message),
  };
}

/** By revision. Every open page asks again and again, and the rows of a finished run stay as they are. */
const finishedWork = new LRUCache<string, Work>({ max: 5000 });

/** How far a run has come, as the store knows it, whichever process makes it. */
export async function progressOf(store: Store, run: Run): Promise<RunProgress> {
  // A run is marked complete before its process lets go, so in this order a finished one never seems to have stopped.
  const held = await store.isHeld(run.id);
  const scoring = await store.runs.latestScoring(run.id);
  const { complete } = scoring;
  const revision = await store.explore.ownRevision(run.id, scoring.id);
  const work = finishedWork.get(revision) ?? (await workOf(store, run, scoring));
  if (complete) finishedWork.set(revision, work);
  const { lastCallAt, ...shown } = work;
  const finished = complete || held ? undefined : (await store.runs.lastFinishedScoring(run.id))?.number;
  const hint = `Scoring ${scoring.number} was left unfinished, so the report is of scoring ${finished}, the last finished one.`;
  return {
    ...shown,
    troubles: finished === undefined ? shown.troubles : [hint, ...shown.troubles],
    complete,
    revision,
    status: complete ? 'complete' : held ? 'running' : 'stopped',
    idleMs: lastCallAt === null ? null : Math.max(0, Date.now() - lastCallAt),
  };
}
