import { paidUsd } from '../../../core/exchange.js';
import { QUERY_LIMIT } from '../../../core/limits.js';
import { fenceHits, readable } from '../../../engine/judging/fence.js';
import { search, searchCall } from '../../../engine/search.js';
import { withheldMeasure } from '../../../engine/withheld.js';
import { sum } from '../../../stats/describe.js';
import type { AgentTool } from './tool.js';

export const searchTool: AgentTool = {
  name: 'search',
  description: 'Searches, and returns the best results.',
  argument: { name: 'query', forModel: 'objective', about: `What you want to find out, in ${QUERY_LIMIT}.` },
  failed: 'The search failed, and gave no results.',

  async use({ trial, terms, input, step, replay }) {
    const call = searchCall(trial.session, trial.provider, trial.query, input, step);
    const { reading, attempt } = await trial.call({ ...call, replayOnly: replay || call.replayOnly });
    const spent = { latencyMs: attempt.latencyMs, usd: reading.cost ? paidUsd(reading.cost) : 0 };
    if (!reading.ok) return { ...spent, hits: [], read: [], failure: reading.failure };
    const { hits, dropped, withheld } = reading.value;
    const read = hits.slice(0, terms.read_results).map((hit) => readable(hit, terms.max_hit_characters));
    return { ...spent, hits, read, dropped, withheld };
  },
  asText: fenceHits,
  asValue: (read) => read,

  /** The trial is an error only if every one of its searches failed. */
  findings({ provider, session }, results) {
    const answered = results.filter(({ failure }) => !failure);
    return {
      measures: withheldMeasure(session.config, sum(results.map(({ withheld = 0 }) => withheld))),
      facts: {
        latenciesMs: provider.api.search?.untimed ? [] : answered.map(({ latencyMs }) => latencyMs),
        droppedHits: sum(results.map(({ dropped = 0 }) => dropped)) || undefined,
        failure: answered.length === 0 ? results[0]?.failure : undefined,
      },
    };
  },

  workload(terms) {
    const hits = Math.min(terms.results, terms.read_results ?? terms.results);
    return {
      calls: 4,
      tokens: hits * (30 + Math.min(terms.max_hit_characters, 1600) / 4),
      mostTokens: hits * (30 + terms.max_hit_characters / 4),
    };
  },
  estimate: (setup, provider, query) => search.estimate?.(setup, provider, query) ?? [],
};
