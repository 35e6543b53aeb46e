import type { Warning } from '../../core/run.js';
import { perProvider } from '../../core/trial.js';
import { count, dollars, listOf } from '../../core/words.js';
import { OVERFLOW_RULE } from '../../engine/models/overflow.js';
import { metricCell, noted, providerCell, type Section, section, table } from '../../render/document.js';
import type { RunData } from '../../report/data.js';
import type { ReportPart } from '../../report/part.js';
import type { Report } from '../../report/types.js';

export interface AgentFields {
  /** How each row's agent read pages: `direct` is our page reader, and anything else is the provider's endpoint. */
  fetch: { provider: string; through: string; usd_per_1k: number | null }[];
}

/** A model that cannot call tools answers from memory, and every provider then looks the same. */
function unsearched({ trials, providers }: RunData): Warning[] {
  const aided = new Set(providers.filter(({ baseline }) => !baseline).map(({ name }) => name));
  const tasks = trials.filter(({ provider, facts }) => aided.has(provider) && 'task_seconds' in facts.measures);
  const idle = tasks.filter(({ facts }) => facts.measures.search_calls === 0).length;
  const message = `In ${idle} of ${count(tasks.length, 'trial')} the agent made no search, so they say nothing about the provider. Check that its model can call tools.`;
  return idle > tasks.length / 10 ? [{ code: 'agent_did_not_search', message }] : [];
}

function overflowed({ trials, run }: RunData): Warning[] {
  const tasks = perProvider(trials.filter(({ facts }) => 'context_overflow' in facts.measures));
  const counts = [...tasks].flatMap(([name, own]) => {
    const applied = own.filter(({ facts }) => facts.measures.context_overflow === 1).length;
    return applied > 0 ? `${applied} of ${count(own.length, 'task')} of ${name}` : [];
  });
  const rule = run.design.stages.agent ? 'Where that ended your agent, the task counts as failed.' : OVERFLOW_RULE;
  const message = `The conversation outgrew the model's context in ${listOf(counts)}. ${rule}`;
  return counts.length > 0 ? [{ code: 'context_overflow', message }] : [];
}

export const agentPart: ReportPart<Partial<AgentFields>> = async (data) => {
  const fetching = new Set(
    data.trials.flatMap(({ provider, facts }) => ('fetch_calls' in facts.measures ? provider : [])),
  );
  const fetch = data.providers
    .filter(({ name, baseline }) => fetching.has(name) && !baseline)
    .map(({ name, fetcher }) => ({
      provider: name,
      through: fetcher?.endpoint ?? 'direct',
      usd_per_1k: fetcher ? (fetcher.price?.usdPer1k ?? null) : 0,
    }));
  return { fields: fetch.length > 0 ? { fetch } : {}, warnings: [...unsearched(data), ...overflowed(data)] };
};

const FETCH_METRICS = ['fetch_calls', 'failed_fetch_calls', 'fetch_latency_mean_ms', 'fetch_cost_usd'];

export function fetchSection({ fetch = [], providers }: Report): Section {
  const rows = fetch.map(({ provider, through, usd_per_1k }) => {
    const metrics = providers.find(({ name }) => name === provider)?.metrics ?? {};
    const figures = FETCH_METRICS.map((metric) => metricCell(metric, metrics[metric]));
    return [
      providerCell(provider),
      through === 'direct' ? 'direct (our page reader)' : through,
      dollars(usd_per_1k),
      ...figures,
    ];
  });
  const columns = ['Provider', 'Read through', 'Per 1,000', 'Fetches', 'Failed', 'Mean latency', 'Cost'];
  const note = 'Counts are means per query. The cost is a total, and part of the total cost.';
  return section('fetch', 'Fetched pages', noted(table(columns, rows), note));
}
