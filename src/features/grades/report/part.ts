import { groupBy } from '../../../core/collections.js';
import type { Warning } from '../../../core/run.js';
import { keyOf } from '../../../core/trial.js';
import { count, listOf, shorten } from '../../../core/words.js';
import type { RunData } from '../../../report/data.js';
import type { ReportPart } from '../../../report/part.js';
import { headlineTrials } from '../../../report/scores.js';
import { MISS_CAUSES, type MissCause } from '../causes.js';
import { type DoubtedGold, doubtedGold } from './doubted.js';
import { missesOf } from './misses.js';
import { type Grades, gradesOf, unjudgedWarnings } from './pool.js';

/** Why one provider's trials fell short on the headline. */
export interface ProviderMisses {
  name: string;
  misses: number;
  provider_faults: number;
  our_faults: number;
  causes: Record<MissCause, number>;
  /** The first miss of each cause. */
  examples: { cause: MissCause; query_id: string; evidence: string }[];
}

export interface GradeFields {
  grades: Grades;
  misses: ProviderMisses[];
  doubted_gold: DoubtedGold[];
}

function countMisses(data: RunData): ProviderMisses[] {
  const misses = missesOf(data);
  if (misses.size === 0) return [];
  const counted = headlineTrials(data);
  return data.providers
    .filter(({ baseline }) => !baseline)
    .map(({ name }) => {
      const causes = {
        call_failed: 0,
        not_retrieved: 0,
        ranked_low: 0,
        snippet_lacked_fact: 0,
        cut_off: 0,
        misread: 0,
        unknown: 0,
      };
      const row: ProviderMisses = { name, misses: 0, provider_faults: 0, our_faults: 0, causes, examples: [] };
      for (const trial of counted.get(name) ?? []) {
        const miss = misses.get(keyOf(trial));
        if (!miss) continue;
        row.misses++;
        if (causes[miss.cause]++ === 0) {
          const asked = shorten(data.queries.get(trial.queryId)?.query ?? '', 80);
          row.examples.push({ ...miss, evidence: `${miss.evidence} The query: "${asked}"`, query_id: trial.queryId });
        }
        if (MISS_CAUSES[miss.cause] === 'provider') row.provider_faults++;
        if (MISS_CAUSES[miss.cause] === 'ours') row.our_faults++;
      }
      return row;
    });
}

function doubtWarnings(doubted: DoubtedGold[]): Warning[] {
  const message = `On ${count(doubted.length, 'query', 'queries')}, such as ${doubted[0]?.query_id}, all providers led to the same answer and the criteria reject it. The gold answer may be stale: check it.`;
  return doubted.length > 0 ? [{ code: 'stale_gold', message }] : [];
}

function ownIdWarnings({ trials }: RunData): Warning[] {
  const byProvider = groupBy(
    trials.filter(({ facts }) => facts.grading?.ownId),
    ({ provider }) => provider,
  );
  const counts = [...byProvider].map(
    ([name, own]) => `${name} on ${count(new Set(own.map(({ queryId }) => queryId)).size, 'query', 'queries')}`,
  );
  const message = `A hit has its query's own id, and lowers nDCG and the other ranked figures, for ${listOf(counts)}. BEIR drops such hits. To do the same, set "ignore_identical_ids: true" and run again.`;
  return counts.length > 0 ? [{ code: 'identical_ids', message }] : [];
}

export const gradePart: ReportPart<Partial<GradeFields>> = async (data) => {
  const [grades, misses] = [gradesOf(data), countMisses(data)];
  const doubted = misses.length > 0 ? doubtedGold(data) : [];
  return {
    fields: { ...(grades && { grades }), ...(misses.length > 0 && { misses, doubted_gold: doubted }) },
    warnings: [...(grades ? unjudgedWarnings(data) : []), ...ownIdWarnings(data), ...doubtWarnings(doubted)],
  };
};
