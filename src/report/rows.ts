import { groupBy } from '../core/collections.js';
import type { JsonObject } from '../core/json.js';
import { blankTrial, keyOf, type Trial } from '../core/trial.js';
import { mean } from '../stats/describe.js';
import type { RunData } from './data.js';

const QUERIES_PER_PAGE = 50;

/** Every trial with its detail, in the order of the queries, a page in memory at a time. */
export async function* streamTrials({ store, scoring, trials }: RunData): AsyncGenerator<Trial> {
  const byQuery = [...groupBy(trials, ({ queryId }) => queryId)];
  for (let start = 0; start < byQuery.length; start += QUERIES_PER_PAGE) {
    const page = byQuery.slice(start, start + QUERIES_PER_PAGE);
    const stored = new Map(
      (
        await store.trials.ofQueries(
          scoring.id,
          page.map(([id]) => id),
        )
      ).map((trial) => [keyOf(trial), trial.detail]),
    );
    for (const trial of page.flatMap(([, own]) => own))
      yield { ...trial, detail: stored.get(keyOf(trial)) ?? blankTrial(trial, 'pending').detail };
  }
}

function exportRow(
  { run, queries }: RunData,
  { queryId, provider, repeat, region, state, score, facts, detail }: Trial,
): JsonObject {
  const { hits, answer = null, answerRank = null } = detail;
  return {
    run_id: run.id,
    query_id: queryId,
    query: queries.get(queryId)?.query,
    provider,
    repeat: repeat + 1,
    region: region || run.design.region,
    state,
    success: score === null ? null : score === 1,
    score,
    answer,
    answer_rank: answerRank,
    latency_ms: facts.latenciesMs.length > 0 ? mean(facts.latenciesMs) : null,
    search_cost_usd: facts.spend.searchUsd,
    ...(facts.spend.fetchUsd !== undefined && { fetch_cost_usd: facts.spend.fetchUsd }),
    error: facts.failure ? { kind: facts.failure.kind, message: facts.failure.message } : null,
    ungraded: facts.ungraded ?? null,
    measures: facts.measures,
    hits,
  };
}

/** The lines of `export --format jsonl`: one for each trial. */
export async function* exportLines(data: RunData): AsyncGenerator<string> {
  const adders = data.registry.features.flatMap(({ exportFields }) => exportFields?.(data) ?? []);
  for await (const trial of streamTrials(data))
    yield `${JSON.stringify(Object.assign(exportRow(data, trial), ...adders.map((add) => add(trial))))}\n`;
}
