import { effectsOf } from '../config/affects.js';
import type { Config } from '../config/config.js';
import { isFrozen, withDesign } from '../config/design.js';
import { settingsSchema } from '../config/schema.js';
import { memo } from '../core/collections.js';
import { isObject } from '../core/json.js';
import type { Run, Scoring, Warning } from '../core/run.js';
import type { Trial } from '../core/trial.js';
import { openProvider, storedEntry } from '../engine/providers.js';
import { Session } from '../engine/session.js';
import { checkConfig, REGISTRY } from '../protocols/composed.js';
import type { Qrels } from '../providers/trec.js';
import { queriesOfRun } from '../run/stored.js';
import { IN_MEMORY } from '../store/sqlite.js';
import type { Store } from '../store/store.js';
import { RUN_FILE } from './layout.js';

/** The only settings that a bundle may set. None names a file or a program that a replay opens. */
const PORTABLE = effectsOf(settingsSchema(REGISTRY).shape).filter(
  ({ name, portable = true }) => portable && !isFrozen(name),
);

/** As much of the qrels as the trials rest on. */
export async function qrelsIn(trials: AsyncIterable<Trial>): Promise<Qrels> {
  const qrels: Qrels = new Map();
  for await (const { queryId, facts, detail } of trials) {
    if (facts.grading?.grader !== 'qrels') continue;
    const topic = memo(qrels, queryId, () => new Map());
    for (const [at, { grade }] of facts.grading.hits.entries()) {
      const document = detail.gradeNotes?.[at]?.document;
      if (document !== undefined && grade !== null) topic.set(document, grade);
    }
    for (const [document, grade] of detail.unretrieved ?? []) topic.set(document, grade);
  }
  return qrels;
}

/** The settings that a scoring was made with. They have no variable and no key, and can make no call. */
export function replayConfig({ design }: Run, { recipe, method, texts, createdAt }: Scoring, qrels: Qrels): Config {
  const given = recipe?.settings ?? {};
  const { answer, judge = [] } = isObject(given.models) ? given.models : {};
  const keyless = (model: unknown): unknown => (isObject(model) ? { ...model, api_key: 'none' } : model);
  const raw = {
    ...Object.fromEntries(PORTABLE.map(({ name }) => [name, given[name]])),
    models: { answer: keyless(answer), judge: [judge].flat().map(keyless) },
    relevant_grade: method.relevant_grade,
    qrels: method.qrels === undefined ? undefined : 'qrels',
  };
  const locate: Config['locate'] = (_, message) => ({ file: RUN_FILE, message });
  const config = checkConfig({ file: RUN_FILE, folder: '', raw, env: {}, locate }, { store: IN_MEMORY });
  const own = Object.entries(isObject(given.row_models) ? given.row_models : {});
  const models = Object.fromEntries(own.map(([name, model]) => [name, keyless(model)]));
  const replay = { texts: { ...recipe?.texts, ...texts }, models, qrels, scoredAt: Date.parse(createdAt) };
  return { ...withDesign(config, design), replay };
}

export async function replaySession(
  store: Store,
  run: Run,
  scoring: Scoring,
  config: Config,
  onWarning?: (warning: Warning) => void,
): Promise<Session> {
  const queries = queriesOfRun(run, await store.sets.get(scoring.setVersion), scoring);
  const providers = await Promise.all(
    scoring.providers.map(async (record) => ({
      ...(await openProvider(config, storedEntry(record), queries, record)),
      // It has the list price of the day.
      record,
    })),
  );
  const options = { store, runId: run.id, scoringId: scoring.id, onWarning };
  return Session.open({ config, queries, providers, live: false }, options);
}
