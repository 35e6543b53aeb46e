import type { Failure } from '../../core/exchange.js';
import type { Hit } from '../../core/hit.js';
import { digest } from '../../core/json.js';
import type { Query } from '../../core/query.js';
import { readable } from '../../engine/judging/fence.js';
import type { RunProvider } from '../../engine/providers.js';
import { searchCall, searching } from '../../engine/search.js';
import type { Setup } from '../../engine/session.js';
import type { Estimate } from '../../engine/stage.js';
import type { OpenTrial } from '../../engine/trial.js';
import type { AgentStep } from '../answers/facts.js';
import { flagLeaks, rankByRules } from '../answers/recall.js';
import { traceAnswer } from '../grades/trace.js';

export interface Searched {
  step: Extract<AgentStep, { kind: 'search' }>;
  hits: Hit[];
  failure?: Failure;
  dropped: number;
}

/** All that an agent learns of a failure. The provider's own message could give its name away. */
export const SEARCH_FAILED = 'The search failed, and gave no results.';

/** What so many searches for one query are likely to cost. */
export function estimateSearches(setup: Setup, provider: RunProvider, query: Query, calls: number): Estimate[] {
  const times = (usd: number | null): number | null => (usd === null ? null : usd * calls);
  const single = calls > 0 ? (searching.estimate?.(setup, provider, query) ?? []) : [];
  return single.map((one) => ({ ...one, calls, usd: times(one.usd), worstUsd: times(one.worstUsd) }));
}

/** The search function of one trial. Asking the same thing again is a new search; running the trial again replays them. */
export function searcherFor(trial: OpenTrial, { replay = false } = {}): (objective: string) => Promise<Searched> {
  const asked: string[] = [];
  return async (objective) => {
    asked.push(objective);
    const name = `search ${digest(objective, 16)} ${asked.filter((earlier) => earlier === objective).length}`;
    const call = searchCall(trial.session, trial.provider, trial.query, objective, name);
    const { reading, attempt } = await trial.call({ ...call, replayOnly: replay || call.replayOnly });
    const { hits, dropped } = reading.ok ? reading.value : { hits: [], dropped: 0 };
    const failure = reading.ok ? undefined : reading.failure;
    const urls = hits.map(({ url }) => url);
    const step = { objective, latency_ms: attempt.latencyMs, urls, failure: failure?.message };
    return { step: { kind: 'search', ...step }, hits, failure, dropped };
  };
}

/** What an agent reads of one search. */
export function readableHits({ session }: OpenTrial, hits: Hit[]): Hit[] {
  const { read_results, max_hit_characters } = session.config.settings;
  return hits.slice(0, read_results).map((hit) => readable(hit, max_hit_characters));
}

/** Puts an agent's searches on its trial. The trial is an error only if every one of them failed. */
export function noteSearches(trial: OpenTrial, searches: Searched[]): void {
  const { session, facts, detail, provider } = trial;
  const failures = searches.flatMap(({ failure }) => failure ?? []);
  const hits = searches.flatMap((searched) => searched.hits.slice(0, session.config.settings.read_results));
  detail.hits = [...new Map(hits.map((hit) => [`${hit.url}\n${hit.text}`, hit])).values()];
  if (!provider.api.search?.untimed)
    facts.latenciesMs = searches.flatMap(({ failure, step }) => (failure ? [] : step.latency_ms));
  facts.droppedHits = searches.reduce((total, { dropped }) => total + dropped, 0) || undefined;
  if (failures.length === searches.length) facts.failure = failures[0];
  trial.measure('search_calls', searches.length);
  trial.measure('failed_search_calls', failures.length);
}

/** Notes what the agent's hits held: likely answer keys, and where the answer was. There are too many to ask a model about each. */
export async function traceSearches(trial: OpenTrial, searches: Searched[]): Promise<void> {
  const { session, query, facts, detail, provider } = trial;
  if (provider.record.baseline) return;
  const { read_results: read, max_hit_characters } = session.config.settings;
  flagLeaks(trial, detail.hits);
  await traceAnswer(
    trial,
    detail.hits.map((hit) => readable(hit, max_hit_characters)),
  );
  if (!facts.trace) return;
  const ranks = searches.flatMap(({ hits }) => rankByRules(query.answers ?? [], hits) ?? []);
  facts.trace.agent = {
    searches: searches.length,
    failed: searches.filter(({ failure }) => failure).length,
    ...(read !== undefined && ranks.length > 0 && Math.min(...ranks) > read && { unreadRank: Math.min(...ranks) }),
  };
}
