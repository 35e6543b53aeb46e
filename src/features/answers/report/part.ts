import { count, listOf } from '../../../core/words.js';
import type { RunData } from '../../../report/data.js';
import type { ReportPart } from '../../../report/part.js';
import { headlineTrials } from '../../../report/scores.js';
import { figuresOn } from '../../../report/slices.js';
import type { CoreReport, Pair, ProviderFigures } from '../../../report/types.js';
import type { AnswerBasis, Leak } from '../facts.js';
import { accuracyOnGold } from './gold-rows.js';
import { judgedAgainst, type Panel, panelOf, sameFamily } from './judging.js';
import { chanceWarnings } from './lengths.js';

export interface AnswerFields {
  /** How many queries had their answers checked against stated criteria, a card, or pooled evidence. */
  judged_against: Record<AnswerBasis, number>;
  panel: Panel;
  /** Each provider's headline minus that of the model alone, on the queries that both have. */
  search_adds: { provider: string; baseline: string; n: number; difference: Pair['difference']; clear: boolean }[];
  leaks: {
    queries: number;
    hits: ({ query_id: string; provider: string } & Leak)[];
    /** The figures without those queries, which are left out for every provider. */
    without: ProviderFigures[];
  };
}

function searchAdds({ providers, pairs }: CoreReport): AnswerFields['search_adds'] | undefined {
  const baselines = new Set(providers.filter(({ baseline }) => baseline).map(({ name }) => name));
  const gains = pairs
    .filter(({ a, b }) => baselines.has(a) !== baselines.has(b))
    .map(({ a, b, n, difference, winner }) => {
      const turned = { value: 0 - difference.value, low: 0 - difference.high, high: 0 - difference.low };
      const sides = baselines.has(b) ? { provider: a, baseline: b } : { provider: b, baseline: a };
      return { ...sides, n, difference: baselines.has(b) ? difference : turned, clear: winner !== null };
    });
  return gains.length > 0 ? gains : undefined;
}

function leaksOf(data: RunData): AnswerFields['leaks'] | undefined {
  const all = data.trials.flatMap(({ facts, queryId, provider }) =>
    (facts.leaks ?? []).map((leak) => ({ query_id: queryId, provider, ...leak })),
  );
  if (all.length === 0) return undefined;
  const hits = [...new Map(all.map((hit) => [`${hit.query_id}\n${hit.provider}\n${hit.url}`, hit])).values()];
  const leaked = new Set(hits.map(({ query_id }) => query_id));
  const clean = new Set([...data.queries.keys()].filter((id) => !leaked.has(id)));
  return { queries: leaked.size, hits, without: figuresOn(data, headlineTrials(data), clean) };
}

export const answerPart: ReportPart<Partial<AnswerFields>> = async (data, core) => {
  const leaks = leaksOf(data);
  const fields = {
    judged_against: judgedAgainst(data),
    panel: panelOf(data, core.method),
    search_adds: data.registry.protocols[core.run.protocol].answeredBy === 'nobody' ? undefined : searchAdds(core),
    leaks,
  };
  const names = listOf([...new Set(leaks?.hits.map(({ provider }) => provider))]);
  const message = `On ${count(leaks?.queries ?? 0, 'query', 'queries')}, a result looks like a leaked answer key, which may flatter ${names}. The report gives the headline with and without them.`;
  const leaked = leaks ? [{ code: 'answer_key_leak', message }] : [];
  return {
    fields,
    metrics: accuracyOnGold(data),
    warnings: [...sameFamily(core.method, core.providers), ...leaked, ...chanceWarnings(core)],
  };
};
