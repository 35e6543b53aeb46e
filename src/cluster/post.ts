import { withDesign } from '../config/design.js';
import type { Source } from '../config/source.js';
import { InputError } from '../core/errors.js';
import type { Query } from '../core/query.js';
import { allOpen, closeProviders, openProvider, storedEntry } from '../engine/providers.js';
import { Session, type Setup } from '../engine/session.js';
import type { Redactor } from '../http/redact.js';
import { protocolNamed } from '../protocols/choose.js';
import { checkConfig } from '../protocols/composed.js';
import { obeyCancel } from '../run/cancel.js';
import { requireSameProviders } from '../run/continue.js';
import { type Executor, localExecutor } from '../run/execute.js';
import { describeStages, seriesOf } from '../run/scoring.js';
import { queriesOfRun } from '../run/stored.js';
import type { Store } from '../store/store.js';
import { sharedLimits } from './limits.js';
import type { Task } from './queues.js';
import { sourceFrom } from './snapshot.js';

export interface Workplace extends Pick<Source, 'env' | 'folder'> {
  store: Store;
  url: string;
  /** Knows the keys in the worker's environment. */
  redactor: Redactor;
}

/** A worker's part in one distributed command: the same session and stages as a local run. */
export interface Post {
  session: Session;
  executor: Executor;
  queries: Map<string, Query>;
}

/** Whether the command that handed out these tasks has ended, or its run was removed. */
export async function isOver(
  store: Store,
  { runId, dispatchId }: Pick<Task, 'runId' | 'dispatchId'>,
): Promise<boolean> {
  const events = await store.runs.events(runId);
  const own = events.filter(({ data }) => data.dispatchId === dispatchId);
  return own.length === 0 || own.some(({ kind }) => kind === 'dispatch_ended');
}

/** @throws InputError if this worker lacks a key or a file, or would not ask and judge as the others do. */
export async function openPost(place: Workplace, { runId, dispatchId }: Task): Promise<Post> {
  const { store } = place;
  const run = await store.runs.get(runId);
  const event = (await store.runs.events(runId)).find(
    ({ kind, data }) => kind === 'dispatch' && data.dispatchId === dispatchId,
  );
  const scoring = (await store.runs.scorings(runId)).find(({ id }) => id === event?.scoringId);
  if (!run || !event || !scoring) throw new InputError(`Run ${runId} is no longer in the store.`);

  const config = withDesign(checkConfig(sourceFrom(event.data, place), { store: place.url }), run.design);
  const queries = queriesOfRun(run, await store.sets.get(scoring.setVersion), scoring);
  const protocol = protocolNamed(run.design.protocol);
  const providers = await allOpen(
    scoring.providers.map((record) => {
      const entry = config.providers.find(({ spec }) => spec.name === record.name);
      return entry ? openProvider(config, entry, queries) : openProvider(config, storedEntry(record), queries, record);
    }),
  );
  try {
    requireSameProviders(scoring, providers);
    const setup: Setup = { config, queries, providers, live: true };
    const described = await describeStages(protocol, setup);
    if (seriesOf({ ...run.design, stages: described.evidence }, scoring, described) !== scoring.series) {
      throw new InputError(
        "Its models, prompts or files differ from the run's. Give it the same version of searchproof and the same files.",
      );
    }
    const session = await Session.open(setup, {
      store,
      runId,
      scoringId: scoring.id,
      shared: sharedLimits(store, runId, config.settings),
    });
    await obeyCancel(session);
    session.onClose(() => closeProviders(providers));
    return {
      session,
      executor: localExecutor(session, protocol, scoring.id),
      queries: new Map(queries.map((query) => [query.id, query])),
    };
  } catch (error) {
    await closeProviders(providers);
    throw error;
  }
}
