import { chunks, groupBy } from '../core/collections.js';
import type { Hit } from '../core/hit.js';
import type { JsonObject } from '../core/json.js';
import { blankTrial, keyOf, type Measure, type Trial, type TrialState, taskUsd } from '../core/trial.js';
import { meanKnown } from '../stats/describe.js';
import type { RunData } from './data.js';
import { waitsOf } from './waits.js';

const QUERIES_PER_PAGE = 50;

/** Every trial with its detail, in the order of the queries, a page in memory at a time. */
export async function* streamTrials({ store, scoring, trials }: RunData): AsyncGenerator<Trial> {
  for (const page of chunks([...groupBy(trials, ({ queryId }) => queryId)], QUERIES_PER_PAGE)) {
    const ids = page.map(([id]) => id);
    const stored = new Map(
      (await store.trials.ofQueries(scoring.id, ids)).map((trial) => [keyOf(trial), trial.detail]),
    );
    for (const trial of page.flatMap(([, own]) => own))
      yield { ...trial, detail: stored.get(keyOf(trial)) ?? blankTrial(trial, 'pending').detail };
  }
}

/** One trial, as `export` writes it. Features add further fields. Null is unknown. */
export interface TrialRow extends JsonObject {
  run_id: string;
  query_id: string;
  query: string;
  /** The gold answers. */
  answers: string[] | null;
  /** All the other fields of the query's row. */
  fields: JsonObject;
  provider: string;
  state: TrialState;
  score: number | null;
  answer: string | null;
  total_cost_usd: number | null;
  measures: Record<string, Measure>;
  hits: Hit[];
}

function rowOf({ run, queries, attempts }: RunData, trial: Trial): TrialRow {
  const { queryId, provider, repeat, region, state, score, facts, detail } = trial;
  const { hits, answer = null, answerRank = null } = detail;
  const { id: _, query = '', answers = null, ...fields } = queries.get(queryId) ?? { id: queryId };
  const { searchUsd, fetchUsd, answerUsd, tokens } = facts.spend;

  return {
    run_id: run.id,
    query_id: queryId,
    query,
    answers,
    provider,
    repeat: repeat + 1,
    region: region || run.design.region,
    state,
    success: score === null ? null : score === 1,
    score,
    answer,
    answer_rank: answerRank,
    latency_ms: meanKnown(facts.latenciesMs),
    wait_ms: meanKnown(waitsOf(trial, attempts)),
    input_tokens: tokens?.input ?? null,
    output_tokens: tokens?.output ?? null,
    search_cost_usd: searchUsd,
    ...(fetchUsd !== undefined && { fetch_cost_usd: fetchUsd }),
    answer_cost_usd: answerUsd,
    total_cost_usd: taskUsd(trial),
    error: facts.failure ? { kind: facts.failure.kind, message: facts.failure.message } : null,
    ungraded: facts.ungraded ?? null,
    fields,
    measures: facts.measures,
    hits,
  };
}

/** A row for each trial, in the order of the queries. */
export async function* trialRows(data: RunData): AsyncGenerator<TrialRow> {
  const adders = data.registry.features.flatMap(({ exportFields }) => exportFields?.(data) ?? []);
  for await (const trial of streamTrials(data))
    yield Object.assign(rowOf(data, trial), ...adders.map((add) => add(trial)));
}
