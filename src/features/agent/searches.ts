import type { Failure } from '../../core/exchange.js';
import type { Hit } from '../../core/hit.js';
import { digest } from '../../core/json.js';
import type { Query } from '../../core/query.js';
import { readable } from '../../engine/judging/fence.js';
import type { RunProvider } from '../../engine/providers.js';
import { search, searchCall } from '../../engine/search.js';
import type { Setup } from '../../engine/session.js';
import type { Estimate, Step } from '../../engine/stage.js';
import type { Findings, StageTrial } from '../../engine/trial.js';
import { rankByRules } from '../answers/index.js';
import { traceAnswer } from '../grades/index.js';
import type { AgentStep } from './facts.js';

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
  const single = calls > 0 ? (search.estimate?.(setup, provider, query) ?? []) : [];
  return single.map((one) => ({ ...one, calls, usd: times(one.usd), worstUsd: times(one.worstUsd) }));
}

/** The search function of one trial. Asking the same thing again is a new search; running the trial again replays them. */
export function searcherFor(trial: StageTrial, { replay = false } = {}): (objective: string) => Promise<Searched> {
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
export function readableHits({ session }: StageTrial, hits: Hit[]): Hit[] {
  const { read_results, max_hit_characters } = session.config.settings;
  return hits.slice(0, read_results).map((hit) => readable(hit, max_hit_characters));
}

/** What an agent's searches say of its trial. The trial is an error only if every one of them failed. */
export function searchFindings({ session, provider }: StageTrial, searches: Searched[]) {
  const failures = searches.flatMap(({ failure }) => failure ?? []);
  const hits = searches.flatMap((searched) => searched.hits.slice(0, session.config.settings.read_results));
  const timed = provider.api.search?.untimed ? [] : searches.filter(({ failure }) => !failure);
  return {
    facts: {
      latenciesMs: timed.map(({ step }) => step.latency_ms),
      droppedHits: searches.reduce((total, { dropped }) => total + dropped, 0) || undefined,
      failure: failures.length === searches.length ? failures[0] : undefined,
    },
    detail: { hits: [...new Map(hits.map((hit) => [`${hit.url}\n${hit.text}`, hit])).values()] },
    measures: { search_calls: searches.length, failed_search_calls: failures.length },
  } satisfies Findings;
}

/** Notes where the agent's hits held the answer. There are too many to ask a model about each. */
export const traceSearches: Step<[searches: Searched[]]> = {
  async run(trial, searches) {
    const { session, query, detail } = trial;
    const { read_results: read, max_hit_characters } = session.config.settings;
    const seen = detail.hits.map((hit) => readable(hit, max_hit_characters));
    const found = await traceAnswer.run(trial, seen);
    if (!found.facts?.trace) return found;
    const ranks = searches.flatMap(({ hits }) => rankByRules(query.answers ?? [], hits) ?? []);
    const agent = {
      searches: searches.length,
      failed: searches.filter(({ failure }) => failure).length,
      ...(read !== undefined && ranks.length > 0 && Math.min(...ranks) > read && { unreadRank: Math.min(...ranks) }),
    };
    return { ...found, facts: { trace: { ...found.facts.trace, agent } } };
  },
};
