import { canonicalJson, isObject } from '../core/json.js';
import type { Query } from '../core/query.js';
import type { Scoring } from '../core/run.js';
import { keyOf, type TrialKey } from '../core/trial.js';
import type { Setup } from '../engine/session.js';
import type { Estimate, Stage } from '../engine/stage.js';
import type { Store } from '../store/store.js';
import { readingOf } from './reading.js';

/** Whether an earlier scoring has already bought the calls that a stage expects to make for a trial. */
export type Bought = (stage: Stage, estimate: Estimate, key: TrialKey, query: Query) => boolean;

interface Planned {
  setup: Setup;
  protocol: { stages: Stage[] };
  scoring: Scoring;
  retriesErrors: boolean;
}

/** The calls that lead up to an answer, which no edit of the gold repeats. */
const UP_TO_THE_ANSWER = ['search', 'fetch', 'answer'];
/** Older scorings seldom hold what these do not. */
const LOOKED_BACK = 3;

const same = (a: unknown, b: unknown): boolean => canonicalJson(a) === canonicalJson(b);
/** What of a row can reach a judge, and what of that can reach an answering model. */
const judged = ({ type, notes, hard, weight, cluster, expires, ...row }: Query): unknown => row;
const answered = (row: Query): unknown => [
  row.query,
  row.acceptable_sources,
  row.recency_aware,
  row.time_sensitive,
  row.scoring_card,
];

function withoutJudges({ recipe }: Scoring): { settings: unknown; model: unknown } {
  const { models, ...settings } = recipe?.settings ?? {};
  return { settings, model: isObject(models) && models.answer };
}

async function boughtBy(store: Store, earlier: Scoring, job: Planned): Promise<Bought> {
  const { setup, scoring: now, retriesErrors } = job;
  const { stages } = job.protocol;
  const unchanged = new Set<Stage>();
  for (const stage of stages) {
    const { method = {}, texts = {} } = (await stage.describe?.(setup)) ?? {};
    if (same({ ...earlier.method, ...method }, earlier.method) && same({ ...earlier.texts, ...texts }, earlier.texts))
      unchanged.add(stage);
  }
  const rows = new Map((await store.sets.get(earlier.setVersion)).queries.map((query) => [query.id, query]));
  const trials = new Map((await store.trials.summaries(earlier.id)).map((trial) => [keyOf(trial), trial]));
  const readAlike = new Set(
    now.providers
      .filter((it) => earlier.providers.some((was) => readingOf(was) === readingOf(it)))
      .map(({ name }) => name),
  );
  const [query] = setup.queries;
  const answering = stages.filter((stage) =>
    setup.providers.some((row) => query && stage.estimate?.(setup, row, query).some((it) => it.purpose === 'answer')),
  );
  const [then, today] = [withoutJudges(earlier), withoutJudges(now)];
  const sameAnswers = answering.length === 0 || (answering.every((stage) => unchanged.has(stage)) && same(then, today));
  const sameHits = same(then.settings, today.settings);

  return (stage, { purpose }, key, row) => {
    const [trial, was] = [trials.get(keyOf(key)), rows.get(row.id)];
    if (!trial || !was || !readAlike.has(key.provider) || !unchanged.has(stage)) return false;
    if (!sameAnswers && !(stage.judgesHits && sameHits)) return false;
    if (trial.state === 'pending') return false;
    // Nothing follows a failed search, unless it is made again.
    if (trial.facts.failure) return !retriesErrors && same(judged(was), judged(row));
    if (UP_TO_THE_ANSWER.includes(purpose))
      return (trial.score !== null || trial.facts.spend.answerUsd !== 0) && same(answered(was), answered(row));
    return trial.score !== null && trial.facts.pooled !== false && same(judged(was), judged(row));
  };
}

/** The ledger and the stored judgments will answer these calls, so a plan does not count them. */
export async function alreadyBought(store: Store, job: Planned): Promise<Bought> {
  const { scoring } = job;
  const earlier = (await store.runs.scorings(scoring.runId)).filter(({ id }) => id !== scoring.id).slice(-LOOKED_BACK);
  const tests: Bought[] = [];
  for (const one of earlier) tests.push(await boughtBy(store, one, job));
  return (...asked) => tests.some((test) => test(...asked));
}
